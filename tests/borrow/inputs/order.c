/* What any order of evaluation that C allows would make wrong. */
#include <tenure.h>

tn_strict;

typedef tn_vec_t(int) Numbers;
int grow(Numbers *tn_mut numbers);
int count(const Numbers *tn_ref numbers);
int any(void);
const int *tn_ref first(const Numbers *tn_ref numbers);
void use(int number, const int *tn_ref element);

void stores_what_a_call_gives(Numbers *tn_mut v) {
    tn_at(*v, 0) = grow(v);             //~ unsequenced
    v->data[0] = grow(v);               //~ unsequenced
    v->data[0] = grow(v) + 1;           //~ unsequenced
    v->data[0] += grow(v);              //~ unsequenced
    *v->data = (grow(v), any());        //~ unsequenced
    *v->data = grow(v) ? any() : any(); //~ unsequenced
    *v->data = grow(v) && any();        //~ unsequenced
    tn_at(*v, 0) = tn_vec_pop(v);       //~ unsequenced
    *v->data = any() + grow(v);         //~ unsequenced
}

void stores_in_two_steps(Numbers *tn_mut v) {
    int number = grow(v);
    tn_at(*v, 0) = number;
    tn_at(*v, 0) = count(v);
    tn_at(*v, grow(v)) = 1;
    number = grow(v) ? v->data[0] : 0;
    number = (grow(v), v->data[0] + 1);
    if (grow(v) && v->data[0])
        v->data[0] = number;
    for (; grow(v); v->data[0]++)
        grow(v);
}

int indexes_by_a_call(Numbers *tn_mut v) {
    v->data[grow(v)] = 1;        //~ unsequenced
    return *(v->data + grow(v)); //~ unsequenced
}

void passes_an_element(Numbers *tn_mut v) {
    use(grow(v), &v->data[0]);   //~ unsequenced
    use(grow(v), &tn_at(*v, 0)); //~ unsequenced
    use(grow(v), first(v));      //~ unsequenced
    use(count(v), first(v));
    use(any(), (grow(v), first(v)));
    use(any(), grow(v) ? &v->data[0] : NULL);
}

#define USE_FIRST(v) use(grow(v), &(v)->data[0])

void passes_it_in_a_macro(Numbers *tn_mut v) {
    USE_FIRST(v); //~ unsequenced
}

int adds_an_element(Numbers *tn_mut v) {
    int sum = grow(v) + v->data[0]; //~ unsequenced
    return sum + grow(v) + grow(v) + (int)v->length + tn_vec_pop(v) + tn_vec_pop(v);
}

TN_VEC(tn_vec_t(int));
int add_row(tn_vec_t(tn_vec_t(int)) *tn_mut rows);

void finds_a_row_first(tn_vec_t(tn_vec_t(int)) *tn_mut rows) {
    tn_vec_push(&tn_at(*rows, 0), add_row(rows));         //~ unsequenced
    tn_vec_insert(&tn_at(*rows, 0), add_row(rows), 1);    //~ unsequenced
    tn_vec_reserve(&tn_at(*rows, 0), add_row(rows));      //~ unsequenced
    (void)tn_vec_remove(&tn_at(*rows, 0), add_row(rows)); //~ unsequenced
}
