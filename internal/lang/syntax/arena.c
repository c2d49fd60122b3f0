// An allocator for the span of one parse. tree-sitter makes a few small allocations per token;
// taking them from chunks that are dropped together is cheaper than malloc, and spares the walk
// that would free the tree. Outside a parse the hooks are the C library's, so other users of
// tree-sitter in the process are not affected.

#include <stdlib.h>
#include <string.h>

#include "flatten.h"

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t),
                      void (*)(void *));

enum {
  CHUNK = 1 << 20,
  KEPT_CHUNKS = 8,    // enough for most source files
  SMALL_CLASSES = 32, // multiples of 8 bytes; larger classes double
  CLASSES = SMALL_CLASSES + 40,
  // Error recovery copies all that it has skipped at each token, and may keep each copy. So a
  // large block counts as many allocations, and so does memory that is newly taken.
  COPIED_PER_COUNT = 64,
  TAKEN_PER_COUNT = 32,
};

// No parse may take more memory, whatever work its size allows. With the flat copy of
// its tree, the largest parse then stays under 2 GB.
static const uint64_t MAX_TAKEN = (uint64_t)1600 << 20;

typedef struct chunk {
  struct chunk *next;
  size_t size;
} chunk;

// Each block is preceded by its class, as a uint64_t.
struct arena {
  char *at, *end;
  chunk *used, *spare;
  unsigned spare_count;
  uint64_t allocations, limit, taken;
  jmp_buf *escape;
  void *freed[CLASSES];
};

static _Thread_local arena *current;

static inline size_t class_size(uint64_t class) {
  return class <= SMALL_CLASSES ? class * 8 : (size_t)(SMALL_CLASSES * 8) << (class - SMALL_CLASSES);
}

static inline uint64_t class_for(size_t size) {
  if (size <= SMALL_CLASSES * 8) return size ? (size + 7) / 8 : 1;
  uint64_t class = SMALL_CLASSES + 1;
  while (class_size(class) < size) class++;
  return class;
}

static char *add_chunk(arena *a, size_t size) {
  if (a->taken || size > CHUNK) a->allocations += size / TAKEN_PER_COUNT; // every parse needs one chunk
  a->taken += size;
  if (a->escape && a->taken > MAX_TAKEN) longjmp(*a->escape, 1);
  chunk *c = a->spare;
  if (c && size == CHUNK) {
    a->spare = c->next;
    a->spare_count--;
  } else if (!(c = malloc(sizeof(chunk) + size))) {
    abort(); // as tree-sitter's own allocator does
  }
  *c = (chunk){a->used, size};
  a->used = c;
  return (char *)(c + 1);
}

static inline void *take(arena *a, size_t size) {
  uint64_t class = class_for(size);
  a->allocations += class <= SMALL_CLASSES ? 1 : size / COPIED_PER_COUNT;
  if (a->escape && a->allocations > a->limit) longjmp(*a->escape, 1);
  void *block = a->freed[class];
  if (block) {
    a->freed[class] = *(void **)block;
    return block;
  }
  size = class_size(class) + sizeof(uint64_t);
  uint64_t *header;
  if (size > CHUNK / 4) {
    header = (uint64_t *)add_chunk(a, size);
  } else {
    if ((size_t)(a->end - a->at) < size) {
      a->at = add_chunk(a, CHUNK);
      a->end = a->at + CHUNK;
    }
    header = (uint64_t *)a->at;
    a->at += size;
  }
  *header = class;
  return header + 1;
}

static void *arena_malloc(size_t size) { return current ? take(current, size) : malloc(size); }

static void *arena_calloc(size_t count, size_t size) {
  return current ? memset(take(current, count * size), 0, count * size) : calloc(count, size);
}

static void arena_free(void *block) {
  if (!current) {
    free(block);
  } else if (block) {
    uint64_t class = ((uint64_t *)block)[-1];
    *(void **)block = current->freed[class];
    current->freed[class] = block;
  }
}

void *arena_realloc(void *block, size_t size) {
  if (!current) return realloc(block, size);
  if (!block) return take(current, size);
  size_t old = class_size(((uint64_t *)block)[-1]);
  if (size <= old) return block;
  void *larger = memcpy(take(current, size), block, old);
  arena_free(block);
  return larger;
}

void arena_install(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

arena *arena_new(void) {
  arena *a = calloc(1, sizeof(arena));
  if (!a) abort();
  return a;
}

void arena_enter(arena *a) { current = a; }

void arena_limit(arena *a, uint64_t allocations, jmp_buf *escape) {
  a->limit = allocations;
  a->escape = escape;
}

void arena_leave(void) { current = NULL; }

uint64_t arena_allocations(const arena *a) { return a->allocations; }

void arena_reset(arena *a) {
  arena empty = {.spare = a->spare, .spare_count = a->spare_count};
  for (chunk *c = a->used, *next; c; c = next) {
    next = c->next;
    if (c->size == CHUNK && empty.spare_count < KEPT_CHUNKS) {
      c->next = empty.spare;
      empty.spare = c;
      empty.spare_count++;
    } else {
      free(c);
    }
  }
  *a = empty;
}

void arena_delete(arena *a) {
  arena_reset(a);
  for (chunk *c = a->spare, *next; c; c = next) {
    next = c->next;
    free(c);
  }
  free(a);
}
