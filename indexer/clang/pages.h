#pragma once

/* Moves the code of the library that holds `function` onto huge pages, where the system has them to give. A parse runs
 * through megabytes of code, and with small pages much of its time goes to finding them. No other thread may run. */
void use_huge_pages_for(const void *function);
