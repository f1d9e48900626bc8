#include "indexer/clang/pages.h"

#include <link.h>
#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE ((uintptr_t)2 << 20)

static char *round_up(char *address)
{
    return address + (-(uintptr_t)address & (HUGE_PAGE - 1));
}

/* Whole huge pages only. If any step fails, the code stays where it is. */
static void move_code(char *start, char *end)
{
    start = round_up(start);
    size_t size = end > start ? (size_t)(end - start) & ~(HUGE_PAGE - 1) : 0;
    char *room = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return;
    char *copy = round_up(room);
    if (madvise(copy, size, MADV_HUGEPAGE) == 0 &&
        mprotect(memcpy(copy, start, size), size, PROT_READ | PROT_EXEC) == 0)
        mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start);
    munmap(room, size + HUGE_PAGE);
}

static int move_if_holder(struct dl_phdr_info *library, size_t size __attribute__((unused)), void *function)
{
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t offset = (uintptr_t)function - library->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
            move_code((char *)function - offset, (char *)function - offset + segment->p_memsz);
            return 1;
        }
    }
    return 0;
}

void use_huge_pages_for(const void *function)
{
    dl_iterate_phdr(move_if_holder, (void *)function);
}
