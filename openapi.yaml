openapi: 3.1.0
info:
  title: refdex
  version: "1"
  summary: Code search for C and C++, as the compiler sees it.
  description: |
    Lines and columns count from 1; columns and lengths count Unicode code points. A byte order mark is neither
    counted nor shown, and each invalid byte is one U+FFFD. Paths are relative to the project's root.

    Every GET also answers HEAD. A `+` in a query string is a space, so escape values:
    `curl -G --data-urlencode 'name=operator+'`. Every answer has an `X-Request-Id`, which the server's log repeats.
servers:
  - url: /api/v1
security: [{}, {bearer: []}]
tags:
  - name: Occurrences
    description: Where symbols stand.
  - name: Relations
    description: How symbols and files are joined.
  - name: Files
    description: One file or directory at a time.
  - name: History
    description: What git knows, and what differs between versions.
  - name: Service
    description: What is indexed, and how well.

paths:
  /definitions:
    get:
      operationId: definitions
      tags: [Occurrences]
      summary: Every definition of the chosen symbols
      description: >-
        Sorted by relevance unless `sort` says otherwise. A symbol that the projects asked for do not define has no
        lines, but is still in `symbols`, with its location in another project if one has it. With `at`, the lines are
        then those of that project.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/body"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /references:
    get:
      operationId: references
      tags: [Occurrences]
      summary: Every occurrence of the chosen symbols
      description: >-
        Definitions and declarations are included; `role=reference` leaves the uses.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /symbols:
    get:
      operationId: symbols
      tags: [Occurrences]
      summary: Find symbols by a part of their name
      description: >-
        `symbols` is the ranked page, and `limit` and `offset` count symbols. `files`, `total.files` and `total.lines`
        are of the locations of that page. Exact names come first, then other case, prefix, word initials, substring
        and typo; much-used symbols before rare ones. Locals, arguments and labels are found only when `kind` asks.
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/match"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /search:
    get:
      operationId: search
      tags: [Occurrences]
      summary: Search all text
      description: >-
        Give one of `text`, `regex` and `q`. A text hit has the role `code`, `comment` or `string`, and its symbol if it
        falls on one. Here `precise` defaults to `false`. A search that reaches a limit has `"exact": false` and says
        why in `total.stopped`; its last page's `next` goes on from there.
      parameters:
        - $ref: "#/components/parameters/text"
        - $ref: "#/components/parameters/regex"
        - $ref: "#/components/parameters/query"
        - $ref: "#/components/parameters/case"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/stop"
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /unreferenced:
    get:
      operationId: unreferenced
      tags: [Occurrences]
      summary: Definitions that nothing uses
      description: >-
        Never `main`, include guards, or what is reached virtually, implicitly, by attribute or by spelling. Locals,
        arguments, labels, template parameters and namespaces only when `kind` asks.
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /callers:
    get:
      operationId: callers
      tags: [Relations]
      summary: The calls that can reach the chosen symbols
      description: >-
        Calls through a base method or a function pointer are included. Edges run from caller to callee.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /callees:
    get:
      operationId: callees
      tags: [Relations]
      summary: The calls in the chosen functions
      description: >-
        Edges run from caller to callee, and also to the overrides of a virtual callee and the targets of a pointer.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /call-path:
    get:
      operationId: callPath
      tags: [Relations]
      summary: A shortest chain of calls
      description: >-
        The lines are its call sites, and the edges are in chain order. `depth`, if given, bounds its length.
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /bases:
    get:
      operationId: bases
      tags: [Relations]
      summary: The base classes of a class
      description: >-
        Edges run from derived to base.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /derived:
    get:
      operationId: derived
      tags: [Relations]
      summary: The classes derived from a class
      description: >-
        Edges run from derived to base.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /overrides:
    get:
      operationId: overrides
      tags: [Relations]
      summary: The methods that override a method
      description: >-
        Edges run from the override to what it overrides.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /overridden:
    get:
      operationId: overridden
      tags: [Relations]
      summary: The methods that a method overrides
      description: >-
        Edges run from the override to what it overrides.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /targets:
    get:
      operationId: targets
      tags: [Relations]
      summary: The functions stored in a function pointer
      description: >-
        Edges run from the field or variable to the function.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /members:
    get:
      operationId: members
      tags: [Relations]
      summary: What a class, enum, namespace or function holds
      description: >-
        Edges run from the holder to the member.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /specializations:
    get:
      operationId: specializations
      tags: [Relations]
      summary: The explicit and partial specializations of a template
      description: >-
        Edges run from the specialization to the template.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /includes:
    get:
      operationId: includes
      tags: [Relations]
      summary: The include lines of a file
      description: >-
        With `depth`, also those of the files that it includes. Edges join symbols of the kind `file`. `precise=false`
        adds the lines that no parse followed.
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /includers:
    get:
      operationId: includers
      tags: [Relations]
      summary: The include lines that name a file
      description: >-
        A header outside the project is named as it is written, such as `stdio.h`. Edges join symbols of the kind
        `file`. `precise=false` adds the lines that no parse followed.
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /impact:
    post:
      operationId: impact
      tags: [Relations]
      summary: What a change can affect
      description: >-
        The functions that a diff touches are in `touched`, and the lines are the calls that lead to them. A hunk that
        does not fit the indexed text is a 400 that names it. `next` and `more` lead to `callers`; past 250 touched
        functions they lead here, and need the diff again.
      parameters:
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/only"
      requestBody:
        description: A unified diff against the indexed version, as `git diff` or `diff -u` writes it. At most 16 MiB.
        required: true
        content:
          text/x-diff:
            schema: {type: string}
            example: |
              --- a/queue.c
              +++ b/queue.c
              @@ -2 +2 @@
              -int depth_of(struct queue *q) { return q->depth; }
              +int depth_of(struct queue *q) { return q ? q->depth : 0; }
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /changes:
    get:
      operationId: changes
      tags: [History]
      summary: What differs between two versions
      description: >-
        The symbols that were added, removed or changed in signature, each with `change`. A removed one stands in `old`, and
        the rest in `new`, so a path may come once for each. A symbol that only moved is not a change. Projects that lack
        either version are skipped.
      parameters:
        - $ref: "#/components/parameters/old_version"
        - $ref: "#/components/parameters/new_version"
        - $ref: "#/components/parameters/change"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/role"
        - $ref: "#/components/parameters/in"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/max_chars"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/old_snapshot"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /symbol:
    get:
      operationId: symbol
      tags: [Occurrences]
      summary: Describe the chosen symbols
      description: >-
        Each with its doc comment, type, layout, parent and direct relations. `path` and `exclude` apply to its
        location, and `limit` counts symbols.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/json_format"
      responses:
        "200": {$ref: "#/components/responses/SymbolDetails"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /file:
    get:
      operationId: file
      tags: [Files]
      summary: A file with every name in it resolved
      description: >-
        For a source view in which each name is a link.
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/first_line"
        - $ref: "#/components/parameters/last_line"
        - $ref: "#/components/parameters/precise"
        - $ref: "#/components/parameters/tokens"
        - $ref: "#/components/parameters/json_format"
      responses:
        "200": {$ref: "#/components/responses/SourceFile"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /outline:
    get:
      operationId: outline
      tags: [Files]
      summary: A file's definitions, nested
      description: >-
        Locals and arguments are left out.
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/json_format"
      responses:
        "200": {$ref: "#/components/responses/Outline"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /tree:
    get:
      operationId: tree
      tags: [Files]
      summary: A directory's entries
      description: >-
        In order of path.
      parameters:
        - $ref: "#/components/parameters/directory"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/json_format"
      responses:
        "200": {$ref: "#/components/responses/Tree"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /raw:
    get:
      operationId: raw
      tags: [Files]
      summary: The bytes that were indexed, or those of a revision
      description: >-
        Always as `text/plain`, sandboxed, and in the encoding that the file had. A file that is listed
        without its text is a 404, and so is a revision that the index would not store.
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/revision"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
      responses:
        "200": {$ref: "#/components/responses/Raw"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /history:
    get:
      operationId: history
      tags: [History]
      summary: The commits of a file or a directory
      description: >-
        Newest first, from the commit that was indexed. A file's history follows its renames. Paths that the index leaves
        out are never named, and commits that changed nothing else are not listed. `limit` and `offset` count commits. A
        404 says why there is no history.
      parameters:
        - $ref: "#/components/parameters/subject"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/history_format"
      responses:
        "200": {$ref: "#/components/responses/History"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /annotate:
    get:
      operationId: annotate
      tags: [History]
      summary: The commit that last changed each line
      description: >-
        Of the indexed text, in which a line that was not committed has no commit; or of the file at `revision`.
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/revision"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/first_line"
        - $ref: "#/components/parameters/last_line"
        - $ref: "#/components/parameters/text_format"
      responses:
        "200": {$ref: "#/components/responses/Annotation"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /diff:
    get:
      operationId: diff
      tags: [History]
      summary: How a file differs between two revisions
      description: >-
        The file is named as it is indexed, and renames are followed. Line ends and encodings make no difference.
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/old_revision"
        - $ref: "#/components/parameters/new_revision"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/diff_context"
        - $ref: "#/components/parameters/text_format"
      responses:
        "200": {$ref: "#/components/responses/Difference"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /projects:
    get:
      operationId: projects
      tags: [Service]
      summary: The projects, their versions and their coverage
      description: >-
        In order of name, each with its default version first.
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/json_format"
      responses:
        "200": {$ref: "#/components/responses/Projects"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /diagnostics:
    get:
      operationId: diagnostics
      tags: [Service]
      summary: The units with compile errors or no result
      description: >-
        They explain why a result may be missing. `path` and `exclude` apply to the unit, and `limit` counts units.
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/json_format"
      responses:
        "200": {$ref: "#/components/responses/Diagnostics"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /health:
    get:
      operationId: health
      tags: [Service]
      summary: Whether queries can be answered
      description: >-
        200 once they can, even with no project.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "304": {$ref: "#/components/responses/NotModified"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /metrics:
    get:
      operationId: metrics
      tags: [Service]
      summary: Counts for Prometheus
      description: >-
        Requests, times and memory of the process that answers, and the size of each project that the caller may see.
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
              example: |
                refdex_requests_total{endpoint="references",status="200"} 41
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /openapi.yaml:
    get:
      operationId: specification
      tags: [Service]
      summary: This specification
      description: >-
        As YAML.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Specification"}
        "304": {$ref: "#/components/responses/NotModified"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /openapi.json:
    get:
      operationId: specificationAsJson
      tags: [Service]
      summary: This specification
      description: >-
        As JSON.
      security: []
      responses:
        "200": {$ref: "#/components/responses/SpecificationAsJson"}
        "304": {$ref: "#/components/responses/NotModified"}
        "429": {$ref: "#/components/responses/Busy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A token from `refdex token add`. A server that has no tokens answers its own machine without one.

  parameters:
    name:
      name: name
      in: query
      description: >-
        Every symbol of that name, case-sensitive. It may be any tail of the qualified name, with `::`, `.` or `->`
        between its parts; a leading `::` anchors it. `struct foo` selects types, and `foo()` what can be called and
        macros. Template arguments and parameter lists are ignored. Give exactly one of `name`, `id` and `at`.
      schema: {type: string}
      example: sk_buff::next
    id:
      name: id
      in: query
      description: The symbol with that id. It may be repeated.
      schema: {type: array, items: {$ref: "#/components/schemas/Id"}}
      example: [9f2c41d07be35a18]
    at:
      name: at
      in: query
      description: The symbol written at PATH:LINE:COLUMN, at any column of its name.
      schema: {type: string}
      example: "src/queue.c:2:43"
    q:
      name: q
      in: query
      required: true
      description: A name or a part of one, perhaps after a scope, as in `Queue::pu`.
      schema: {type: string}
      example: tsl
    match:
      name: match
      in: query
      description: One way to match, case-sensitive, instead of all of them. `regex` is PCRE2.
      schema: {type: string, enum: [exact, prefix, substring, regex]}
    from:
      name: from
      in: query
      required: true
      description: The name or id of the function where the chain starts.
      schema: {type: string}
      example: sys_read
    to:
      name: to
      in: query
      required: true
      description: The name or id of the function where the chain ends.
      schema: {type: string}
      example: disk_read
    file:
      name: file
      in: query
      required: true
      description: A path. If several projects have it, `project` must choose one.
      schema: {type: string}
      example: src/queue.c
    subject:
      name: file
      in: query
      description: A file or a directory; the root by default.
      schema: {type: string}
      example: src
    revision:
      name: revision
      in: query
      description: Instead of the indexed text. Give the file's indexed name; renames are followed.
      schema: {$ref: "#/components/schemas/Revision"}
      example: HEAD~2
    old_revision:
      name: old
      in: query
      description: The default is the first parent of `new` or, without that, the indexed commit.
      schema: {$ref: "#/components/schemas/Revision"}
      example: v1.4
    new_revision:
      name: new
      in: query
      description: The default is the indexed text.
      schema: {$ref: "#/components/schemas/Revision"}
      example: HEAD
    old_version:
      name: old
      in: query
      required: true
      description: The earlier version.
      schema: {type: string}
      example: v1
    new_version:
      name: new
      in: query
      required: true
      description: The later version.
      schema: {type: string}
      example: v2
    change:
      name: change
      in: query
      explode: false
      description: Only symbols with any of these changes.
      schema: {type: array, items: {$ref: "#/components/schemas/Change"}}
    diff_context:
      name: context
      in: query
      description: Unchanged lines around each change.
      schema: {type: integer, minimum: 0, maximum: 1000, default: 3}
    tokens:
      name: tokens
      in: query
      description: Adds `tokens`, for syntax colouring.
      schema: {type: boolean, default: false}
    directory:
      name: path
      in: query
      description: The directory; the root by default.
      schema: {type: string}
      example: src
    project:
      name: project
      in: query
      description: Only these projects. The default is all of them.
      schema: {type: array, items: {type: string}}
    version:
      name: version
      in: query
      description: That version instead of each project's default. Projects that lack it are skipped.
      schema: {type: string}
    path:
      name: path
      in: query
      description: Only these files, directories or globs, as in git's pathspecs.
      schema: {type: array, items: {type: string}}
      example: [net/ipv4, "*.h"]
    exclude:
      name: exclude
      in: query
      description: Not these files, directories or globs.
      schema: {type: array, items: {type: string}}
    kind:
      name: kind
      in: query
      explode: false
      description: Only matches of any of these kinds.
      schema: {type: array, items: {$ref: "#/components/schemas/Kind"}}
    role:
      name: role
      in: query
      explode: false
      description: Only matches with any of these roles.
      schema: {type: array, items: {$ref: "#/components/schemas/Role"}}
    in:
      name: in
      in: query
      description: Only inside functions of that name, which is read as `name` is.
      schema: {type: string}
    precise:
      name: precise
      in: query
      description: >-
        True gives only what the compiler resolved, and false adds hits by spelling. The default is false for an
        unqualified `name`, for `file` and for `search`, and otherwise true.
      schema: {type: boolean}
    depth:
      name: depth
      in: query
      description: How many steps of the relation to follow.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 1}
    body:
      name: body
      in: query
      description: Adds each definition's source to its line, as `body`.
      schema: {type: boolean, default: false}
    first_line:
      name: first_line
      in: query
      description: The first line of the part to give.
      schema: {type: integer, minimum: 1}
    last_line:
      name: last_line
      in: query
      description: The last line of the part to give.
      schema: {type: integer, minimum: 1}
    limit:
      name: limit
      in: query
      description: Files a page. The default is 25, or all for `grep` and `dot`.
      schema: {$ref: "#/components/schemas/Limit"}
    lines:
      name: lines
      in: query
      description: Lines a file. The default is 10, or all for `grep`.
      schema: {$ref: "#/components/schemas/Limit"}
    context:
      name: context
      in: query
      description: That many lines in `before` and `after`.
      schema: {type: integer, minimum: 0, maximum: 1000, default: 0}
    sort:
      name: sort
      in: query
      description: >-
        The order of files. `relevance` puts definitions first, built files before inferred ones, and locals last. It
        is the default for `definitions`, `symbols` and `search`. `modified` puts the latest change first: a file's last
        commit, or its own time if git does not have it as it was indexed.
      schema: {type: string, enum: [path, relevance, modified]}
    format:
      name: format
      in: query
      description: >-
        `text` is for reading in a terminal, `grep` is PATH:LINE:COLUMN:TEXT, `markdown` is for chat, and `dot` is
        Graphviz, for answers with edges.
      schema: {type: string, enum: [json, text, grep, markdown, dot], default: json}
    history_format:
      name: format
      in: query
      description: "`text` is a line for each commit, and `atom` a feed."
      schema: {type: string, enum: [json, text, atom], default: json}
    text_format:
      name: format
      in: query
      description: "`text` is for reading in a terminal."
      schema: {type: string, enum: [json, text], default: json}
    json_format:
      name: format
      in: query
      description: This answer has a shape of its own, and no other format.
      schema: {type: string, enum: [json], default: json}
    max_chars:
      name: max_chars
      in: query
      description: The most characters of a `markdown` answer. It ends with a link to what it leaves out.
      schema: {type: integer, minimum: 300, maximum: 1000000, default: 4000}
    snapshot:
      name: snapshot
      in: query
      description: >-
        Set by `next` and `more`, to hold later pages to the index that gave the first. Ten minutes after a reindex it
        expires, with a 410.
      schema: {type: string}
    old_snapshot:
      name: old_snapshot
      in: query
      description: As `snapshot`, for the old version.
      schema: {type: string}
    offset:
      name: offset
      in: query
      description: How many files to skip. Set by `next`.
      schema: {type: integer, minimum: 0, default: 0}
    text:
      name: text
      in: query
      description: A literal.
      schema: {type: string}
      example: 1 << 31
    regex:
      name: regex
      in: query
      description: A PCRE2 pattern, matched within a line.
      schema: {type: string}
      example: (mutex|spin)_trylock\(
    query:
      name: q
      in: query
      description: >-
        Words that a file must all have, `"a phrase"`, `/regex/`, `-` before any term, `OR`, `( )` set off by spaces,
        and the fields `defs:` `refs:` `full:` `path:` `file:` `hist:` `type:` `kind:` `role:` `in:` `case:`.
      schema: {type: string}
      example: defs:tcp_* -path:test
    case:
      name: case
      in: query
      description: >-
        Whether case matters. With `auto`, the default of `q`, it does in a term that has a capital. `text` and `regex`
        default to `yes`.
      schema: {type: string, enum: ["yes", "no", auto]}
    start:
      name: start
      in: query
      description: The number of the file where a search goes on. Set by `next`.
      schema: {type: integer, minimum: 0}
    stop:
      name: stop
      in: query
      description: The number of the file where a search stopped. Set by `next`.
      schema: {type: integer, minimum: 1}
    only:
      name: only
      in: query
      description: Only this file, as PROJECT/PATH. Set by `more`.
      schema: {type: string}

  headers:
    ETag:
      description: Send it as `If-None-Match` to get a 304 while the answer stays the same.
      schema: {type: string}
    Refdex-Truncated:
      description: Present when a text format shows less than everything.
      schema: {type: string}
      example: 250 of 44812 lines

  responses:
    Lines:
      description: Lines, grouped by file and enclosing function. An answer that is cut short never ends as a success.
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
        Refdex-Truncated: {$ref: "#/components/headers/Refdex-Truncated"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Answer"}
          example:
            total: {files: 1, lines: 1, exact: true, omitted: 0}
            symbols:
              - id: 9f2c41d07be35a18
                name: depth
                qualified_name: queue::depth
                kind: field
                signature: int depth
                project: demo
                location: {path: include/queue.h, line: 1, column: 20}
                counts: {definitions: 1, declarations: 0, references: 1}
            files:
              - project: demo
                version: current
                path: src/queue.c
                parsed: built
                errors: 0
                total_lines: 1
                more: null
                links:
                  view: /?view=file&project=demo&version=current&file=src/queue.c
                  download: /api/v1/raw?project=demo&version=current&file=src/queue.c
                  history: /api/v1/history?project=demo&version=current&file=src/queue.c
                  annotate: /api/v1/annotate?project=demo&version=current&file=src/queue.c
                functions:
                  - function: {id: 5d1e77a0c3b94f62, name: depth_of, qualified_name: depth_of, line: 2}
                    lines:
                      - line: 2
                        text: "int depth_of(struct queue *q) { return q->depth; }"
                        matches:
                          - {column: 43, length: 5, symbol: 9f2c41d07be35a18, kind: field, roles: [reference, read],
                             precise: true}
            next: null
        text/plain:
          schema: {type: string}
          example: "src/queue.c:2:43:int depth_of(struct queue *q) { return q->depth; }"
        text/markdown:
          schema: {type: string}
          example: |
            **1 line in 1 file**
            `src/queue.c` [line 2](https://code.example.org/?view=file&project=demo&version=current&file=src/queue.c#2)
            ```
            2: int depth_of(struct queue *q) { return q->depth; }  in depth_of()
            ```

            [See all](https://code.example.org/?view=references&name=queue::depth&role=read)
    Graph:
      description: Lines, and the edges that the files of this page give.
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
        Refdex-Truncated: {$ref: "#/components/headers/Refdex-Truncated"}
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Answer"
              - {type: object, required: [edges], properties: {edges: {$ref: "#/components/schemas/Edges"}}}
          example:
            total: {files: 0, lines: 0, exact: true, omitted: 0}
            symbols:
              - {id: 71c0e5b2a94d3f68, name: Error, qualified_name: Error, kind: class, signature: class Error,
                 project: demo, location: {path: error.h, line: 3, column: 7},
                 counts: {definitions: 1, declarations: 0, references: 4}}
              - {id: c48a1f0e6b72d953, name: exception, qualified_name: "std::exception", kind: class,
                 signature: class exception, project: demo, location: null,
                 counts: {definitions: 0, declarations: 0, references: 1}}
            edges: [{from: 71c0e5b2a94d3f68, to: c48a1f0e6b72d953}]
            files: []
            next: null
        text/plain:
          schema: {type: string}
        text/markdown:
          schema: {type: string}
        text/vnd.graphviz:
          schema: {type: string}
          example: |
            digraph refdex {
              "5d1e77a0c3b94f62" [label="depth_of"];
              "0b6a3c9e51f7d284" [label="main"];
              "0b6a3c9e51f7d284" -> "5d1e77a0c3b94f62";
            }
    SymbolDetails:
      description: The symbols.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/SymbolDetails"}
          example:
            total: {symbols: 1}
            symbols:
              - id: 9f2c41d07be35a18
                name: depth
                qualified_name: queue::depth
                kind: field
                signature: int depth
                project: demo
                location: {path: include/queue.h, line: 1, column: 20}
                counts: {definitions: 1, declarations: 0, references: 1}
                doc: How many items wait.
                type: int
                size: 4
                offset: 0
                bit_offset: 0
                parent: {id: 3e8b7d51c2a6f049, name: queue, qualified_name: queue, kind: struct}
                relations: {bases: [], derived: [], overrides: [], overridden: [], targets: [], stored_in: [],
                            specializations: [], specializes: []}
            next: null
    SourceFile:
      description: The file.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/SourceFile"}
          example:
            project: demo
            version: current
            path: limit.c
            parsed: built
            errors: 0
            total_lines: 1
            first_line: 1
            last_line: 1
            links:
              view: /?view=file&project=demo&version=current&file=limit.c
              download: /api/v1/raw?project=demo&version=current&file=limit.c
            text: "int limit = 8;\n"
            inactive: []
            includes: []
            tokens: {comment: [], string: [], number: [1, 13, 1], keyword: [1, 1, 3], directive: []}
            occurrences:
              - {line: 1, column: 5, length: 5, symbol: a7d40c3e18b95f26, kind: variable, roles: [definition],
                 precise: true, link: unreferenced}
            symbols:
              - {id: a7d40c3e18b95f26, name: limit, qualified_name: limit, kind: variable, signature: int limit,
                 project: demo, location: {path: limit.c, line: 1, column: 5},
                 counts: {definitions: 1, declarations: 0, references: 0}}
    Outline:
      description: The outline.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Outline"}
          example:
            project: demo
            version: current
            path: src/queue.c
            symbols:
              - {id: 5d1e77a0c3b94f62, name: depth_of, qualified_name: depth_of, kind: function,
                 signature: int depth_of(struct queue *q), line: 2, column: 5, extent: {first_line: 2, last_line: 2},
                 children: []}
    Tree:
      description: The entries.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Tree"}
          example:
            project: demo
            version: current
            path: src
            links: {view: "/?view=tree&project=demo&version=current&path=src"}
            entries:
              - name: queue.c
                path: src/queue.c
                type: file
                size: 70
                lines: 2
                modified: "2026-03-14T09:26:53Z"
                parsed: built
                errors: 0
                content: text
                links:
                  view: /?view=file&project=demo&version=current&file=src/queue.c
                  download: /api/v1/raw?project=demo&version=current&file=src/queue.c
    Projects:
      description: The projects.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Projects"}
          example:
            projects:
              - name: demo
                default_version: current
                versions:
                  - {name: current, default: true, commit: 8c1f4e7a2b9d03655d1e77a0c3b94f629f2c41d0, history: true,
                     indexed: "2026-03-14T09:30:00Z", files: 3, bytes: 412,
                     coverage: {clean: 3, with_errors: 0, spelled: 0, skipped: 0, inferred: 1}}
    Diagnostics:
      description: The units.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Diagnostics"}
          example:
            total: {units: 1}
            units:
              - {project: demo, version: current, path: src/main.c, parsed: inferred, errors: 1, failure: null,
                 diagnostics: [{path: src/main.c, line: 1, column: 10, message: "'config.h' file not found"}]}
            next: null
    Health:
      description: Queries can be answered.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Health"}
          example:
            {status: ok, version: 0.1.0}
    Raw:
      description: The bytes.
      content:
        text/plain:
          schema: {type: string}
          example: "int limit = 8;\n"
    History:
      description: A page of commits.
      headers:
        Refdex-Truncated: {$ref: "#/components/headers/Refdex-Truncated"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/History"}
          example:
            project: demo
            version: current
            path: limit.c
            total: {commits: 2, exact: true}
            shallow: false
            next: /api/v1/history?file=limit.c&limit=1&snapshot=52b6e1c07d9a3f48&offset=1
            commits:
              - id: 8c1f4e7a2b9d03655d1e77a0c3b94f629f2c41d0
                parents: [e07b5a3918c64d2f71c0e5b2a94d3f68c48a1f0e]
                author: Example
                email: example@example.org
                date: "2026-03-14T09:26:53Z"
                subject: Double the limit
                message: Double the limit
                total_files: 1
                files:
                  - path: limit.c
                    change: modified
                    diff: /api/v1/diff?project=demo&file=limit.c&new=8c1f4e7a2b9d03655d1e77a0c3b94f629f2c41d0
        text/plain:
          schema: {type: string}
          example: 8c1f4e7a2b9d 2026-03-14 Example              Double the limit
        application/atom+xml:
          schema: {type: string}
    Annotation:
      description: The lines, and their commits.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Annotation"}
          example:
            project: demo
            version: current
            path: limit.c
            revision: null
            shallow: false
            commits:
              - {id: 8c1f4e7a2b9d03655d1e77a0c3b94f629f2c41d0, parents: [e07b5a3918c64d2f71c0e5b2a94d3f68c48a1f0e],
                 author: Example, email: example@example.org, date: "2026-03-14T09:26:53Z",
                 subject: Double the limit, message: Double the limit}
            lines:
              - {line: 1, commit: 8c1f4e7a2b9d03655d1e77a0c3b94f629f2c41d0, text: int limit = 8;}
        text/plain:
          schema: {type: string}
          example: 8c1f4e7a2b9d 2026-03-14 Example                  1 int limit = 8;
    Difference:
      description: The hunks.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Difference"}
          example:
            project: demo
            version: current
            path: limit.c
            old: {revision: e07b5a3918c64d2f71c0e5b2a94d3f68c48a1f0e, path: limit.c}
            new: {revision: 8c1f4e7a2b9d03655d1e77a0c3b94f629f2c41d0, path: limit.c}
            total: {added: 1, removed: 1}
            hunks:
              - {old_line: 1, old_count: 1, new_line: 1, new_count: 1, lines: ["-int limit = 4;", "+int limit = 8;"]}
        text/plain:
          schema: {type: string}
          example: |
            --- a/limit.c
            +++ b/limit.c
            @@ -1,1 +1,1 @@
            -int limit = 4;
            +int limit = 8;
    SpecificationAsJson:
      description: The specification.
      content:
        application/json:
          schema: {type: object, required: [openapi, paths], properties: {openapi: {type: string}, paths: {type: object}}}
    NotModified:
      description: The answer still has the ETag that `If-None-Match` gave.
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
    Unauthorized:
      description: The server needs a token, and the request has none or a wrong one.
      headers:
        WWW-Authenticate: {description: Names the scheme., schema: {type: string}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Forbidden:
      description: The caller is known, and may see nothing. A project that one may not see is a 404 instead.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Busy:
      description: Too many requests, or too many slow ones.
      headers:
        Retry-After: {description: In seconds., schema: {type: integer}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Specification:
      description: The specification.
      content:
        application/yaml:
          schema: {type: string}
    Refused:
      description: >-
        400 for an unknown parameter or a bad value; 404 for an unknown id, project, version, file or revision, or where
        there is no history; 405 for another method; 410 for a link whose snapshot has expired; 413 for a large body.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {type: "about:blank", title: Not Found, status: 404, detail: there is no project 'linxu'}
    Failed:
      description: 503 while the database cannot be reached, or if git takes too long.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}

  schemas:
    Problem:
      description: As in RFC 9457.
      type: object
      required: [title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: Names the cause.}
    Id:
      description: The same after a reindex, across versions, and for an external name in every project.
      type: string
      pattern: "^[0-9a-f]{16}$"
    OptionalId:
      oneOf: [{$ref: "#/components/schemas/Id"}, {type: "null"}]
    Limit:
      oneOf: [{type: integer, minimum: 1}, {type: string, const: all}]
    Link:
      description: A URL on this server, or null.
      type: [string, "null"]
    Links:
      description: Absolute if the server has a public URL. A directory has only `view` and `history`.
      type: object
      additionalProperties: false
      required: [view]
      properties:
        view: {type: string, description: Its page in the web front-end.}
        download: {type: string}
        history: {type: string, description: Absent without git.}
        annotate: {type: string, description: "Absent without git, and for a file that is listed without its text."}
    Kind:
      description: Only `includes` and `includers` give the kind `file`.
      type: string
      enum: [namespace, class, struct, union, enum, enumerator, typedef, concept, function, method, constructor,
             destructor, field, variable, local, argument, template_parameter, macro, label, file]
    OptionalKind:
      oneOf: [{$ref: "#/components/schemas/Kind"}, {type: "null"}]
    Role:
      description: A match has exactly one of the first three, and any of the next eight.
      type: string
      enum: [definition, declaration, reference, read, write, call, address, base, implicit, virtual, indirect, code,
             comment, string]
    Parsed:
      description: By a real compile command, by an inferred one, or not at all.
      type: string
      enum: [built, inferred, spelled]
    LineRange:
      type: object
      required: [first_line, last_line]
      properties:
        first_line: {type: integer}
        last_line: {type: integer}
    Symbol:
      type: object
      required: [id, name, qualified_name, kind, signature, project, location, counts]
      properties:
        id: {$ref: "#/components/schemas/Id"}
        name: {type: string}
        qualified_name: {type: string}
        kind: {$ref: "#/components/schemas/Kind"}
        signature: {type: string}
        project: {type: string, description: The project of its location.}
        location:
          description: A definition (a built one first), else a declaration, else null.
          type: [object, "null"]
          required: [path, line, column]
          properties:
            path: {type: string}
            line: {type: integer}
            column: {type: integer}
        counts:
          description: In the projects asked for. If they have no definition, those of other projects count.
          type: object
          required: [definitions, declarations, references]
          properties:
            definitions: {type: integer}
            declarations: {type: integer}
            references: {type: integer}
        change: {$ref: "#/components/schemas/Change"}
        old_signature: {type: string, description: Only of a symbol that `changed`.}
    Change:
      description: Only `changes` gives it.
      type: string
      enum: [added, removed, changed]
    Match:
      type: object
      required: [column, length, symbol, kind, roles, precise]
      properties:
        column: {type: integer, minimum: 1}
        length: {type: integer}
        symbol: {$ref: "#/components/schemas/OptionalId"}
        kind: {$ref: "#/components/schemas/OptionalKind"}
        roles: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Role"}}
        precise: {type: boolean, description: "False for a hit by spelling, and for a text hit on no resolved name."}
    Line:
      type: object
      additionalProperties: false
      required: [line, text, matches]
      properties:
        line: {type: integer, minimum: 1}
        text: {type: string, maxLength: 500, description: "The line, or an excerpt around its first match."}
        text_column: {type: integer, description: Where the excerpt starts. Absent if the text is the whole line.}
        matches: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Match"}}
        before: {$ref: "#/components/schemas/Context"}
        after: {$ref: "#/components/schemas/Context"}
        body: {type: string, description: "The whole lines of the definition, joined by LF."}
    Context:
      description: A longer line keeps its start and ends in an ellipsis.
      type: array
      items: {type: string, maxLength: 500}
    Group:
      description: A line that two functions share is in the group of each.
      type: object
      required: [function, lines]
      properties:
        function:
          description: The function definition that holds the matches, its signature included.
          type: [object, "null"]
          required: [id, name, qualified_name, line]
          properties:
            id: {$ref: "#/components/schemas/OptionalId"}
            name: {type: string}
            qualified_name: {type: string}
            line: {type: integer}
        lines: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Line"}}
    File:
      type: object
      additionalProperties: false
      required: [project, version, path, parsed, errors, total_lines, more, links, functions]
      properties:
        project: {type: string}
        version: {type: string}
        path: {type: string}
        parsed: {$ref: "#/components/schemas/Parsed"}
        errors: {type: integer, description: Of that parse.}
        total_lines: {type: integer, description: "Its lines with a match, shown or not."}
        more: {$ref: "#/components/schemas/Link"}
        links: {$ref: "#/components/schemas/Links"}
        functions:
          description: Empty for a file that a search found with no hit, as by its path.
          type: array
          items: {$ref: "#/components/schemas/Group"}
    Edges:
      description: Both ends are in `symbols`. An edge with no line is on the first page.
      type: array
      items:
        type: object
        required: [from, to]
        properties:
          from: {$ref: "#/components/schemas/Id"}
          to: {$ref: "#/components/schemas/Id"}
          roles:
            description: Only of a call that is not made by name.
            type: array
            items: {type: string, enum: [virtual, indirect]}
    Answer:
      type: object
      additionalProperties: false
      required: [total, symbols, files, next]
      properties:
        total:
          type: object
          required: [files, lines, exact, omitted]
          properties:
            files: {type: integer}
            lines: {type: integer}
            symbols: {type: integer, description: Only from `symbols`.}
            exact: {type: boolean, description: False only for a search that stopped early.}
            stopped: {type: string, description: "Why, if it did."}
            omitted: {type: integer, description: The lines that `precise=false` would add.}
        touched:
          description: Only from `impact`. Each is in `symbols`.
          type: array
          items: {$ref: "#/components/schemas/Id"}
        symbols: {type: array, items: {$ref: "#/components/schemas/Symbol"}}
        edges: {$ref: "#/components/schemas/Edges"}
        files: {type: array, items: {$ref: "#/components/schemas/File"}}
        next: {$ref: "#/components/schemas/Link"}
        suggestions: {$ref: "#/components/schemas/Suggestions"}
    Suggestions:
      description: Only when nothing was found. Near names, best first; none if the name itself is known.
      type: array
      items: {type: string}
    Relative:
      type: object
      required: [id, name, qualified_name, kind]
      properties:
        id: {$ref: "#/components/schemas/Id"}
        name: {type: string}
        qualified_name: {type: string}
        kind: {$ref: "#/components/schemas/Kind"}
    Relatives:
      type: array
      items: {$ref: "#/components/schemas/Relative"}
    SymbolDetail:
      allOf:
        - $ref: "#/components/schemas/Symbol"
        - type: object
          required: [doc, type, size, offset, bit_offset, parent, relations]
          properties:
            doc: {type: [string, "null"], description: "The comment above it or after it, without its markers."}
            type: {type: [string, "null"]}
            size: {type: [integer, "null"], description: "Of a record or field, in bytes."}
            offset: {type: [integer, "null"], description: "Of a field, in whole bytes."}
            bit_offset: {type: [integer, "null"], description: "Of a field, in bits."}
            parent:
              oneOf: [{$ref: "#/components/schemas/Relative"}, {type: "null"}]
            relations:
              description: Named as the endpoints are. `stored_in` and `specializes` are the reverse of their neighbours.
              type: object
              required: [bases, derived, overrides, overridden, targets, stored_in, specializations, specializes]
              additionalProperties: {$ref: "#/components/schemas/Relatives"}
    SymbolDetails:
      type: object
      required: [total, symbols, next]
      properties:
        total: {type: object, required: [symbols], properties: {symbols: {type: integer}}}
        symbols: {type: array, items: {$ref: "#/components/schemas/SymbolDetail"}}
        next: {$ref: "#/components/schemas/Link"}
        suggestions: {$ref: "#/components/schemas/Suggestions"}
    SourceFile:
      type: object
      additionalProperties: false
      required: [project, version, path, parsed, errors, total_lines, first_line, last_line, links, text, inactive,
                 includes, occurrences, symbols]
      properties:
        project: {type: string}
        version: {type: string}
        path: {type: string}
        parsed: {$ref: "#/components/schemas/Parsed"}
        errors: {type: integer}
        total_lines: {type: integer}
        first_line: {type: integer}
        last_line: {type: integer}
        links: {$ref: "#/components/schemas/Links"}
        tokens:
          description: >-
            Only with `tokens=true`. Each list has a line, a column and a length for every line that a token spans.
          type: object
          required: [comment, string, number, keyword, directive]
          additionalProperties: {type: array, items: {type: integer}}
        text: {type: string, description: "Those lines, with LF for each line end."}
        inactive:
          description: Lines that the preprocessor skipped in every parse.
          type: array
          items: {$ref: "#/components/schemas/LineRange"}
        includes:
          type: array
          items:
            type: object
            required: [line, column, length, path]
            properties:
              line: {type: integer}
              column: {type: integer}
              length: {type: integer}
              path: {type: [string, "null"], description: Null for a file outside the project.}
        occurrences:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Match"
              - type: object
                required: [line, link]
                properties:
                  line: {type: integer}
                  link:
                    description: >-
                      A use or declaration has `definition` or `definitions` if there is one or several to go to,
                      else `declaration` if the project declares it, else `external`. A definition has `references`
                      or `unreferenced`.
                    type: string
                    enum: [definition, definitions, references, unreferenced, declaration, external]
        symbols: {type: array, items: {$ref: "#/components/schemas/Symbol"}}
    OutlineItem:
      type: object
      required: [id, name, qualified_name, kind, signature, line, column, extent, children]
      properties:
        id: {$ref: "#/components/schemas/OptionalId"}
        name: {type: string}
        qualified_name: {type: string}
        kind: {$ref: "#/components/schemas/OptionalKind"}
        signature: {type: string}
        line: {type: integer}
        column: {type: integer}
        extent: {$ref: "#/components/schemas/LineRange"}
        children: {type: array, items: {$ref: "#/components/schemas/OutlineItem"}}
    Outline:
      type: object
      required: [project, version, path, symbols]
      properties:
        project: {type: string}
        version: {type: string}
        path: {type: string}
        symbols: {type: array, items: {$ref: "#/components/schemas/OutlineItem"}}
    Tree:
      type: object
      required: [project, version, path, links, entries]
      properties:
        links: {$ref: "#/components/schemas/Links"}
        project: {type: string}
        version: {type: string}
        path: {type: string}
        entries:
          type: array
          items:
            type: object
            required: [name, path, type, size, lines, modified, links]
            properties:
              name: {type: string}
              path: {type: string}
              type: {type: string, enum: [file, directory]}
              size: {type: integer, description: "In bytes, of all that it holds."}
              lines: {type: integer}
              modified: {type: string, format: date-time, description: "On disk, of the newest file that it holds."}
              links: {$ref: "#/components/schemas/Links"}
              files: {type: integer, description: "Of a directory, at any depth."}
              parsed: {$ref: "#/components/schemas/Parsed"}
              errors: {type: integer}
              content:
                description: Only `text` is stored.
                type: string
                enum: [text, binary, too_large, unreadable]
    Revision:
      description: >-
        A commit id, a tag, a branch or `HEAD`, which is the indexed commit; perhaps with `~N` or `^N`. The indexed
        commit must reach it.
      type: string
    Commit:
      type: object
      required: [id, parents, author, email, date, subject, message]
      properties:
        id: {type: string}
        parents: {type: array, items: {type: string}}
        author: {type: string}
        email: {type: string}
        date: {type: string, format: date-time, description: When it was written.}
        subject: {type: string, description: The first line of the message.}
        message: {type: string}
    FileChange:
      type: object
      additionalProperties: false
      required: [path, change, diff]
      properties:
        path: {type: string, description: As of that commit.}
        change: {type: string, enum: [added, modified, removed, renamed]}
        old_path: {type: string, description: Only if it was renamed.}
        diff: {$ref: "#/components/schemas/Link"}
    History:
      type: object
      additionalProperties: false
      required: [project, version, path, total, shallow, next, commits]
      properties:
        project: {type: string}
        version: {type: string}
        path: {type: string}
        total:
          type: object
          required: [commits, exact]
          properties:
            commits: {type: integer}
            exact: {type: boolean, description: False if there may be more than were counted.}
        shallow: {type: boolean, description: "The clone is shallow, so its oldest commit stands for all before it."}
        next: {$ref: "#/components/schemas/Link"}
        commits:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Commit"
              - type: object
                required: [total_files, files]
                properties:
                  total_files: {type: integer, description: Those that it changed at or below the path.}
                  files: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/FileChange"}}
    Annotation:
      type: object
      additionalProperties: false
      required: [project, version, path, revision, shallow, commits, lines]
      properties:
        project: {type: string}
        version: {type: string}
        path: {type: string}
        revision: {type: [string, "null"], description: A commit id; null for the indexed text.}
        shallow: {type: boolean}
        commits: {type: array, items: {$ref: "#/components/schemas/Commit"}}
        lines:
          type: array
          items:
            type: object
            required: [line, commit, text]
            properties:
              line: {type: integer}
              commit: {type: [string, "null"], description: One of `commits`; null if the line was not committed.}
              text: {type: string}
    Side:
      type: object
      required: [revision, path]
      properties:
        revision: {type: [string, "null"], description: "Null for the indexed text, and before a first commit."}
        path: {type: [string, "null"], description: The file's name there; null if it did not exist.}
    Difference:
      type: object
      additionalProperties: false
      required: [project, version, path, old, new, total, hunks]
      properties:
        project: {type: string}
        version: {type: string}
        path: {type: string}
        old: {$ref: "#/components/schemas/Side"}
        new: {$ref: "#/components/schemas/Side"}
        total:
          type: object
          required: [added, removed]
          properties:
            added: {type: integer}
            removed: {type: integer}
        hunks:
          description: As in a unified diff.
          type: array
          items:
            type: object
            required: [old_line, old_count, new_line, new_count, lines]
            properties:
              old_line: {type: integer}
              old_count: {type: integer}
              new_line: {type: integer}
              new_count: {type: integer}
              lines: {type: array, items: {type: string, pattern: "^[-+ ]"}}
    Projects:
      type: object
      required: [projects]
      properties:
        projects:
          type: array
          items:
            type: object
            required: [name, default_version, versions]
            properties:
              name: {type: string}
              default_version: {type: string}
              versions: {type: array, items: {$ref: "#/components/schemas/Version"}}
    Version:
      type: object
      required: [name, default, commit, history, indexed, files, bytes, coverage]
      properties:
        name: {type: string}
        default: {type: boolean}
        commit: {type: [string, "null"]}
        history: {type: boolean, description: Whether any of it was indexed from a git repository.}
        indexed: {type: string, format: date-time}
        files: {type: integer}
        bytes: {type: integer}
        coverage:
          description: Counts of files. The first four add up to `files`.
          type: object
          required: [clean, with_errors, spelled, skipped, inferred]
          properties:
            clean: {type: integer}
            with_errors: {type: integer}
            spelled: {type: integer, description: Not parsed.}
            skipped: {type: integer, description: Listed without their text.}
            inferred: {type: integer, description: "Of those parsed, the ones with no real command."}
    Diagnostics:
      type: object
      required: [total, units, next]
      properties:
        total: {type: object, required: [units], properties: {units: {type: integer}}}
        units:
          type: array
          items:
            type: object
            required: [project, version, path, parsed, errors, failure, diagnostics]
            properties:
              project: {type: string}
              version: {type: string}
              path: {type: [string, "null"], description: Null for several headers parsed together.}
              parsed: {$ref: "#/components/schemas/Parsed"}
              errors: {type: integer}
              failure: {type: [string, "null"], description: Why it has no result at all.}
              diagnostics:
                type: array
                items:
                  type: object
                  required: [path, line, column, message]
                  properties:
                    path: {type: [string, "null"], description: Null if it has no place in the project.}
                    line: {type: [integer, "null"]}
                    column: {type: [integer, "null"]}
                    message: {type: string}
        next: {$ref: "#/components/schemas/Link"}
    Health:
      type: object
      required: [status, version]
      properties:
        status: {type: string, const: ok}
        version: {type: string}
