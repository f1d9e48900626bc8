-- For wrk: asks for the URLs of a file, in order, and then again from the top.
local requests, sent = {}, 0

function init(arguments)
    for url in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("GET", url)
    end
end

function request()
    sent = sent + 1
    return requests[(sent - 1) % #requests + 1]
end
