/* Takes a request to its endpoint or mount. */
#pragma once

#include "api/http/exchange.h"

/* Ends the exchange. Returns the name of what served it, which has static storage. */
const char *route(Exchange *exchange);
