/* The entry points for libFuzzer, built once for each target. */
#include "api/support/unicode.h"

#include <signal.h>
#include <stdint.h>

void FUZZ_TARGET(Span input);

/* fuzz/run limits the processor time. libFuzzer takes SIGUSR1 as a request to end after the input at hand. */
static void end_gracefully(int number G_GNUC_UNUSED)
{
    raise(SIGUSR1);
}

int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***arguments G_GNUC_UNUSED)
{
    signal(SIGXCPU, end_gracefully);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FUZZ_TARGET((Span){(const char *)data, size});
    return 0;
}
