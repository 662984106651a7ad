// Prints where the compiler puts each field, in the form of the tests' `places`.
#include <atomic>
#include <cstdio>
#include <mutex>
#include <sstream>
#include <string>

struct Empty {};
struct Pod { long a; char b; };
struct Built { Built() {} long a; char b; };
struct AfterPod : Pod { char c; };
struct InTail : Built { char c; };
struct OverEmpty : Empty { int i; };
struct Top { virtual ~Top() {} int top; };
struct Left : virtual Top { char left; };
struct Right : virtual Top { short right; };
struct Diamond : Left, Right { char own; };
struct Interface { virtual void run() {} };
struct Shares : virtual Interface { int value; };
struct SharesTwice : virtual Shares { char more; };
struct VirtualPods : virtual Pod, virtual OverEmpty { char own; };
struct Pointers { char c; int Pod::*data; void (Top::*method)(); decltype(nullptr) null; static int s; };
struct Wasteful : Top { char c; long l; char d[3]; double e; char f; };
struct Texts { char c; std::string name; std::ostringstream stream; int last; };
struct Guarded { std::mutex lock; std::atomic<int> count; };
namespace outer { namespace { template <class T, int N> struct Array { char used; T items[N]; struct Nested { T t; char c; }; }; } }
using Array = outer::Array<double, 3>;

#define TYPE(name, ...) { static __VA_ARGS__ v; printf("\n%s\t%zu\t%zu\t", name, sizeof v, alignof(__VA_ARGS__));
#define AT(field) printf(#field "@%td ", (char *)&v.field - (char *)&v);

int main() {
    TYPE("AfterPod", AfterPod) AT(a) AT(b) AT(c) }
    TYPE("InTail", InTail) AT(a) AT(b) AT(c) }
    TYPE("OverEmpty", OverEmpty) AT(i) }
    TYPE("Left", Left) AT(left) AT(top) }
    TYPE("Diamond", Diamond) AT(left) AT(right) AT(own) AT(top) }
    TYPE("Shares", Shares) AT(value) }
    TYPE("SharesTwice", SharesTwice) AT(more) AT(value) }
    TYPE("VirtualPods", VirtualPods) AT(own) AT(a) AT(b) AT(i) }
    TYPE("Pointers", Pointers) AT(c) AT(data) AT(method) AT(null) }
    TYPE("Wasteful", Wasteful) AT(top) AT(c) AT(l) AT(d) AT(e) AT(f) }
    TYPE("Texts", Texts) AT(c) AT(name) AT(stream) AT(last) }
    TYPE("Guarded", Guarded) AT(lock) AT(count) }
    TYPE("outer::(anonymous namespace)::Array<double, 3>", Array) AT(used) AT(items) }
    TYPE("outer::(anonymous namespace)::Array<double, 3>::Nested", Array::Nested) AT(t) AT(c) }
}
