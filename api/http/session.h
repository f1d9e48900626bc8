/* Tells from a request who asks, and keeps a browser's token in a cookie. */
#pragma once

#include "api/http/exchange.h"

/* By a token in the Authorization header or the cookie, else by the user whom nginx names, else by the address. */
Caller exchange_identify(const Exchange *exchange);

/* The same number for one caller at one address; 0 for a caller on this machine who shows nothing. */
uint64_t exchange_client(const Exchange *exchange);

/* /session: GET says who asks, POST puts the request's token in the cookie, and DELETE removes it. */
void serve_session(Exchange *exchange);
