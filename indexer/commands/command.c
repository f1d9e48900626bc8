#include "indexer/commands/command.h"

void command_free(Command *command)
{
    g_free(command->directory);
    g_free(command->file);
    g_strfreev(command->arguments);
    g_free(command);
}
