/* The state of one function while it is lowered: its locals, blocks and scopes.
 *
 * There is always a current block. After a jump it is a fresh one that nothing leads to, so dead
 * code is lowered like any other and dropped at the end.
 */
#ifndef TENURE_FRONT_FLOW_H
#define TENURE_FRONT_FLOW_H

#include "front/syntax.h"

/* A variable in scope, linked to those declared before it. NULL is the scope of the parameters. */
typedef struct Scope {
    const struct Scope *outer;
    const struct Scope *with_cleanup; /* the nearest that has a clean-up, itself included */
    const struct Scope *far;          /* one further out, so that any is few steps away */
    LocalId local;
    uint32_t depth;
} Scope;

typedef struct {
    Block block;
    const Scope *scope; /* at its start */
    bool is_started;
} Draft;

typedef struct {
    Builder *builder;
    CXCursor function;
    Body body;

    GArray *drafts;     /* of Draft */
    GArray *order;      /* of BlockId, as they were started */
    GArray *statements; /* of Statement; each draft has consecutive rows */
    GArray *cases;      /* of Case */
    GArray *jumps;      /* flow.c: those whose scopes are not yet left and entered */
    BlockId current;
    const Scope *scope;

    Node *site; /* statements take their span from it */
    bool is_initial, is_unsafe;
    EvaluationId evaluation; /* operands.h */

    IndexMap local_rows, place_rows, label_blocks;
    BlockId break_to, continue_to;
    struct Switch *open_switch;
    GArray *addressed_labels; /* of BlockId */
    BlockId dispatch;         /* where every computed goto leads */
    Node *first_computed_goto;
    IndexMap for_headers;
    IndexMap shared_steps; /* flow.c: blocks that long leaps have in common */
    uint32_t long_steps;   /* how many of those there are */
    char *printed;
    GHashTable *asm_labels; /* asm_labels.c */
} Flow;

void flow_open(Flow *flow, Builder *builder, CXCursor function, SymbolId symbol);
/* Adds the body to the unit. */
void flow_close(Flow *flow);
void flow_fail(Flow *flow, const char *reason);
/* Its text with macros expanded, for what libclang shows in no other way. */
const char *printed_function(Flow *flow);

LocalId add_local(Flow *flow, Local local);
Local *local_row(const Flow *flow, LocalId local);

/* Its span is the site's, unless it has one. */
void emit(Flow *flow, Statement statement);
/* Makes `node` the site, and returns the one before. */
Node *enter_site(Flow *flow, Node *node);

BlockId new_block(Flow *flow);
Draft *draft_of(const Flow *flow, BlockId block);
/* The current block falls through into it. */
void start_block(Flow *flow, BlockId block);
/* Takes the exit from `exit`. */
void end_block(Flow *flow, Block exit);
/* For a target in the same scope. */
void jump(Flow *flow, BlockId target);
/* For a target in any scope: variables die and come to life on the way. */
void leap(Flow *flow, BlockId target, Node *statement);
/* A block that leaps from the given scope to the target. */
BlockId leap_from(Flow *flow, const Scope *scope, BlockId target, Node *statement);
/* Ends the block with a switch, and consumes nothing of `cases`. */
void end_with_switch(Flow *flow, Operand value, const GArray *cases, BlockId otherwise, Span span);
void end_with_return(Flow *flow, Span span);

void enter_scope(Flow *flow, LocalId local);
/* The same, for a variable that is live already. */
void extend_scope(Flow *flow, LocalId local);
/* Ends the variables declared since `outer`, at the end of `statement`. */
void leave_scope(Flow *flow, const Scope *outer, Node *statement);
const Scope *common_scope(const Scope *a, const Scope *b);

#endif
