#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// flat_node has the layout of syntax.Node.
typedef struct {
  uint32_t start, end, line, end_line;
  uint32_t next; // distance to the next sibling, or 0
  uint16_t kind;
  uint8_t field;
  bool has_children;
} flat_node;

enum { FLAT_OTHER = 1, FLAT_ERROR = 2 };
enum { FLAT_KEEP = 0, FLAT_LEAF = 1, FLAT_DROP = 2 };

// flat_symbol says what becomes of one of a grammar's symbols.
typedef struct {
  uint16_t kind;
  uint8_t action;
} flat_symbol;

// flat_result points into the arena, and is valid until that is reset.
typedef struct {
  flat_node *nodes, *extras;
  flat_node *faults; // the outermost pieces that did not parse, and the tokens that are missing
  uint32_t node_count, extra_count, fault_count;
  uint32_t too_deep_line;
  uint64_t work;
  bool stopped; // there is no tree
} flat_result;

typedef struct arena arena;

void arena_install(void);
arena *arena_new(void);
void arena_enter(arena *a);
void arena_leave(void);
// arena_limit makes an allocation past so many jump to escape, unless that is NULL.
void arena_limit(arena *, uint64_t allocations, jmp_buf *escape);
void arena_reset(arena *a);
void arena_delete(arena *a);
void *arena_realloc(void *block, size_t size);
uint64_t arena_allocations(const arena *a);

flat_result flat_parse(arena *a, const void *language, const flat_symbol *symbols,
                       const uint8_t *fields, const char *text, uint32_t length,
                       uint32_t max_depth, uint64_t max_work, bool recover);
