/* Each marked line is compiled alone, and must be refused with the words after its mark. Without
 * the marked lines, the file compiles with no warning. */
#include <tenure.h>

typedef struct {
    int w;
} Rect;
static void rect_drop(Rect *rect) {
    (void)rect;
}
TN_TYPE(Rect, rect_drop);
TN_VEC(Rect);
TN_CELL(Rect);

typedef struct {
    size_t count;
    int items[];
} Row;
TN_TYPE(Row, NULL, TN_TAIL(int, items, count));

typedef struct {
    tn_rc_t(Rect) rect;
} Local;
TN_TYPE(Local, NULL, TN_FIELD(tn_rc_t(Rect), rect));

TN_DECLARE(Pair);
struct Pair {
    tn_gc_t(Pair) const next;
};
TN_TYPE(Pair, NULL, TN_FIELD(tn_gc_t(Pair), next));

#define Shape_methods TN_METHOD(int, width), TN_METHOD_MUT(void, grow, int)
TN_TRAIT(Shape);
static int rect_width(const Rect *rect) {
    return rect->w;
}
static void rect_grow(Rect *rect, int by) {
    rect->w += by;
}
TN_IMPL(Shape, Rect, rect);

TN_ENUM(Sign, (Minus), (Plus, Rect));
int all(Sign sign) {
    tn_match(sign) {
    case Sign_Minus:
        return 0;
    case Sign_Plus:
        return tn_as(sign, Plus).w;
    }
    return 1;
}
int some(Sign sign) {
    tn_match(sign) {
    case Sign_Minus:
        return 0;
    default:
        return 1;
    }
}
TN_ENUM(Held, (Some, tn_gc_t(Pair))); //~ Held cannot hold collected pointers
TN_MAP(Pairs, int, Pair);             //~ Pairs cannot hold collected pointers
TN_THREAD(Pair);                      //~ cannot be sent
TN_TYPE(tn_str);
TN_SET(Rects, int);
TN_DEQUE(Rect);
TN_MUTEX(Rect);
TN_CHANNEL(Rect);
TN_THREAD(Rect);
TN_CLOSURE(Grow, void, int);
TN_CAPTURE(Grow, Rect, rect_grow, int);

typedef struct {
    Rect *rect;
    tn_gc_t(Pair) pair;
    tn_gc_t(Pair) pairs[2];
} Other;
TN_TYPE(Other, rect_drop); //~ the drop of Other must be NULL or a function
TN_TYPE(Other, NULL, TN_FIELD(tn_rc_t(Rect), rect));  //~ Other.rect is not declared as
TN_TYPE(Other, NULL, TN_FIELD(tn_gc_t(Pair), pair));  //~ Other.pair must be const
TN_TYPE(Other, NULL, TN_FIELD(tn_gc_t(Pair), pairs)); //~ Other.pairs must be const
TN_VEC(Pair);                                         //~ tn_vector_cannot_hold_collected_Pair
TN_VEC(tn_gc_t(Pair));                                //~ tn_vector_cannot_hold_collected_tn_gc_Pair
TN_IMPL(Shape, Local, rect); //~ rect_width does not have the signature of Shape

int use(tn_gc_heap *heap, const Rect *shared) {
    tn_box(Rect) box = tn_new(Rect, tn_unbox(int, tn_new(int, 1)));
    tn_rc(Rect) rc = tn_rc_new(Rect, 1);
    tn_weak(Rect) weak = tn_downgrade(rc);
    tn_vec(Rect) rects = {0};
    Pair *pair = tn_gc_new(heap, Pair, tn_gc_new(heap, Pair));
    tn_new(Other);                             //~ tn_traits_Other
    tn_new(Row);                               //~ Row has an unsized tail
    tn_new_tail(Rect, 3);                      //~ Rect is not described with a TN_TAIL
    tn_new(Pair);                              //~ Pair holds collected pointers
    tn_rc_new(Pair);                           //~ Pair holds collected pointers
    tn_arc_new(Local);                         //~ which threads cannot share
    tn_arc_new(tn_cell_t(Rect));               //~ which threads cannot share
    tn_delete(Rect, rc);                       //~ rc must be a Box of Rect
    tn_drop(Rect, &box);                       //~ &box must be a pointer to a mutable Rect
    tn_clone(box);                             //~ tn_is_rc_arc_or_weak
    tn_upgrade(rc);                            //~ tn_an_rc
    tn_downgrade(weak);                        //~ tn_a_weak
    tn_get_mut(int, &rc);                      //~ must be a pointer to an Rc or Arc of int
    rc->value.w = 2;                           //~ value|read-only
    (void)weak->value;                         //~ no member named .value.
    tn_move(*shared);                          //~ cannot move out of a const place
    tn_swap(&box, &rc);                        //~ two places of one type
    tn_cell_write(box);                        //~ tn_is_a_cell
    tn_slice(int, rects);                      //~ rects cannot be borrowed as a slice of const int
    tn_slice_mut(Rect, tn_slice(Rect, rects)); //~ cannot be borrowed as a slice of Rect
    tn_subslice(rects, 0, 0);                  //~ borrow it with tn_slice first
    tn_slice_of_array(Rect, box);              //~ box must be an array of Rect
    tn_dyn_mut(Shape, Rect, shared);           //~ shared must be a Rect
    tn_call(tn_dyn(Shape, Rect, shared), grow, 1); //~ grow changes its object
    pair->next = pair;                             //~ const|read-only
    tn_move(*pair);                                //~ const|read-only
    tn_drop(Pair, pair);                           //~ would skip tn_gc_set
    tn_gc_set(heap, pair->next, box);              //~ box does not have the type of pair->next
    tn_gc_set(heap, pair->next, NULL);
    return tn_call(tn_dyn(Shape, Rect, shared), width);
}
