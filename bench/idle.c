/* A FastCGI handler that does nothing. bench/load.py has `refdex up` start it in place of refdex-api. */
#include <fcgiapp.h>
#include <string.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--check") == 0)
            return 0;
    FCGX_Request request;
    FCGX_Init();
    FCGX_InitRequest(&request, 0, 0);
    while (FCGX_Accept_r(&request) == 0) {
        FCGX_PutS("Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}", request.out);
        request.keepConnection = 0; /* as in refdex-api, a connection has one request */
    }
    return 0;
}
