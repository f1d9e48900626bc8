/* A tree's directories, files and #include lines, as far as they can be known without preprocessing. */
#pragma once

#include "indexer/tree/tree.h"

typedef struct Folder Folder;
struct Folder {
    char *path; /* in the project; empty for the root */
    const char *name;
    Folder *parent;
    unsigned depth;
    GPtrArray *files;         /* of Node: those directly in it */
    unsigned c_files;         /* those at any depth that are C by name */
    unsigned cxx_files;       /* and C++ */
    bool has_standard_header; /* as an include directory, it would hide a header of the C or C++ library */
};

typedef struct {
    TreeFile *file;
    Folder *folder;
    GArray *includes; /* of Include; NULL until graph_read */
    bool is_cxx;      /* by its name, or after graph_read by its text */
    bool is_guarded;  /* after graph_read */
    unsigned mark;    /* for whoever walks the graph */
} Node;

typedef struct {
    Folder *folder; /* the include directory under which the name means... */
    Node *node;     /* ...this file */
} Candidate;

/* What stands between the quotes or angle brackets of some #include. */
typedef struct {
    char *text;
    GArray *candidates; /* of Candidate */
    bool is_standard;
    bool wanted_by_c, wanted_by_cxx; /* by a file that has been read */
    unsigned marks[2];               /* for whoever walks the graph, by is_quoted */
} IncludeName;

typedef struct {
    IncludeName *name;
    bool is_quoted;
    Node *beside; /* the file that a quoted name finds from the includer's own directory */
} Include;

typedef struct IncludeGraph IncludeGraph;

/* Reads no file yet. The scope and the files must outlive it. */
IncludeGraph *graph_new(const Scope *scope, const GPtrArray *files);
void graph_free(IncludeGraph *graph);

Node *graph_node(IncludeGraph *graph, const char *project_path);
/* The directory that holds a path. */
Folder *graph_folder_of(IncludeGraph *graph, const char *project_path);
/* NULL unless a file that has been read includes it. */
IncludeName *graph_name(IncludeGraph *graph, const char *text);
void graph_read(IncludeGraph *graph, Node *node);
void graph_read_all(IncludeGraph *graph);

const Folder *common_folder(const Folder *a, const Folder *b);
