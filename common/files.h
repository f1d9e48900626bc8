#pragma once

/* Removes a file, or a directory and all that it holds, as far as it can. Follows no symbolic link. */
void remove_tree(const char *path);
