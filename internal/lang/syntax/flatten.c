// Parses a text and copies the tree into an array, in one call from Go.

#include "flatten.h"

#include <string.h>

// The part of tree-sitter's public API that is used here. cgo can't include a header from
// another module; go-tree-sitter compiles the library, and the tests compare the two.
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { void *payload; uint32_t offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress)(TSParseState *); } TSParseOptions;
typedef struct {
  void *payload;
  const char *(*read)(void *, uint32_t, TSPoint, uint32_t *);
  int encoding;
  void *decode;
} TSInput;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_with_options(void *, const void *, TSInput, TSParseOptions);
TSNode ts_tree_root_node(const void *);
TSTreeCursor ts_tree_cursor_new(TSNode);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_has_error(TSNode);

enum {
  ERROR_SYMBOL = 0xffff,
  READ_SIZE = 4096,
  READ_WORK = READ_SIZE / 8,
  PROGRESS_WORK = 100, // tree-sitter reports progress after this many steps
};

// A job counts the parser's steps, allocations and reads: each is what grows without bound on
// some mangled input.
typedef struct {
  arena *arena;
  const char *text;
  uint32_t length, furthest;
  uint64_t work, max_work;
  bool recover; // whether to go on after an error
} job;

static bool exhausted(const job *j) { return j->work + arena_allocations(j->arena) > j->max_work; }

static const char *read_text(void *payload, uint32_t at, TSPoint point, uint32_t *count) {
  job *j = payload;
  if (at >= j->length) {
    *count = 0;
    return "";
  }
  *count = j->length - at < READ_SIZE ? j->length - at : READ_SIZE;
  // A scanner that asks for its column goes back to the start of the line, and reads only that.
  const char *line_end = at < j->furthest && point.column == 0 ? memchr(j->text + at, '\n', *count) : NULL;
  j->work += line_end ? 1 + (uint64_t)(line_end - j->text - at) / 8 : READ_WORK;
  if (at + *count > j->furthest) j->furthest = at + *count;
  return j->text + at;
}

static bool should_stop(TSParseState *state) {
  job *j = state->payload;
  j->work += PROGRESS_WORK;
  return exhausted(j) || (state->has_error && !j->recover);
}

static flat_node *append(flat_node **nodes, uint32_t *count, TSNode node, uint16_t kind) {
  if (*count == 0 || (*count >= 1024 && (*count & (*count - 1)) == 0)) {
    *nodes = arena_realloc(*nodes, (*count ? 2 * (size_t)*count : 1024) * sizeof(flat_node));
  }
  flat_node *n = &(*nodes)[(*count)++];
  *n = (flat_node){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .line = ts_node_start_point(node).row + 1,
      .end_line = ts_node_end_point(node).row + 1,
      .kind = kind,
  };
  return n;
}

// find_faults lists the errors under a node. A node that has an error in none of its visible
// children is the fault itself.
static void find_faults(flat_result *r, TSNode root) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (bool is_new = true;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    if (ts_node_has_error(node)) {
      if (is_new && ts_node_symbol(node) != ERROR_SYMBOL && ts_tree_cursor_goto_first_child(&cursor)) continue;
      if (is_new) {
        append(&r->faults, &r->fault_count, node, FLAT_ERROR);
      } else if (!r->fault_count || r->faults[r->fault_count - 1].start < ts_node_start_byte(node)) {
        append(&r->faults, &r->fault_count, node, FLAT_ERROR);
      }
    }
    is_new = ts_tree_cursor_goto_next_sibling(&cursor);
    if (!is_new && !ts_tree_cursor_goto_parent(&cursor)) return;
  }
}

static void flatten(flat_result *r, TSNode root, const flat_symbol *symbols, const uint8_t *fields,
                    uint32_t max_depth) {
  // last[d] is the index of the latest node at depth d under the current parent, or 0.
  uint32_t *last = arena_realloc(NULL, (max_depth + 2) * sizeof(uint32_t));
  uint32_t depth = last[0] = 0;
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint16_t id = ts_node_symbol(node);
    flat_symbol symbol = id == ERROR_SYMBOL ? (flat_symbol){FLAT_ERROR, FLAT_KEEP} : symbols[id];
    if (depth > 0 && (symbol.action == FLAT_DROP || (r->fault_count && ts_node_is_missing(node)))) {
      // left out
    } else if (depth > 0 && id != ERROR_SYMBOL && ts_node_is_extra(node)) {
      append(&r->extras, &r->extra_count, node, symbol.kind);
    } else {
      uint32_t index = r->node_count;
      flat_node *n = append(&r->nodes, &r->node_count, node, symbol.kind);
      if (depth > 0) {
        n->field = fields[ts_tree_cursor_current_field_id(&cursor)];
        if (last[depth]) {
          r->nodes[last[depth]].next = index - last[depth];
        } else {
          n[-1].has_children = true;
        }
        last[depth] = index;
      }
      if (symbol.action == FLAT_KEEP && ts_tree_cursor_goto_first_child(&cursor)) {
        if (depth < max_depth) {
          last[++depth] = 0;
          continue;
        }
        ts_tree_cursor_goto_parent(&cursor);
        if (!r->too_deep_line) r->too_deep_line = n->line;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (depth-- == 0) return;
      ts_tree_cursor_goto_parent(&cursor);
    }
  }
}

// parse returns false if it had to leave the parser in the middle of a step. Progress is reported
// only between steps, and the last step of error recovery alone can take quadratic memory.
static bool parse(job *j, void *parser, void **tree) {
  jmp_buf escape;
  if (setjmp(escape)) {
    arena_limit(j->arena, 0, NULL);
    return false;
  }
  arena_limit(j->arena, 2 * j->max_work, &escape);
  *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){j, read_text, 0, NULL},
                                       (TSParseOptions){j, should_stop});
  arena_limit(j->arena, 0, NULL);
  return true;
}

flat_result flat_parse(arena *a, const void *language, const flat_symbol *symbols,
                       const uint8_t *fields, const char *text, uint32_t length,
                       uint32_t max_depth, uint64_t max_work, bool recover) {
  flat_result r = {0};
  job j = {a, text, length, 0, 0, max_work, recover};
  arena_enter(a);
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  void *tree = NULL;
  bool is_sound = parse(&j, parser, &tree);
  r.work = j.work + arena_allocations(a);
  if (tree) {
    TSNode root = ts_tree_root_node(tree);
    if (ts_node_has_error(root)) find_faults(&r, root);
    flatten(&r, root, symbols, fields, max_depth);
  } else {
    r.stopped = true;
  }
  // The tree and the cursors go with the arena; a grammar's scanner has memory of its own, which
  // is lost where the parser is in no state to be deleted.
  if (is_sound) ts_parser_delete(parser);
  arena_leave();
  return r;
}
