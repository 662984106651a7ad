// The common types of `std` 1.95 on Linux, as declarations with the same layouts. tenure reads
// this file; rustc never does.
//
// Only what shapes a layout is kept: every pointer that cannot be null is a reference, and markers
// of no size are left out. `valid(FIRST, LAST)` and `hides_niche` stand for what rustc builds in.
// Names at the top level are visible in every module here, and to users only through `std`.

mod prelude {
    use crate::{std, std as core, std as alloc, libc};
    use crate::{Box, Option, Result, String, Vec};
}
mod std {
    mod boxed { use crate::Box; }
    mod option { use crate::Option; }
    mod result { use crate::Result; }
    mod string { use crate::String; }
    mod vec { use crate::Vec; }
    mod any { struct TypeId([usize; 16 / size_of::<usize>()]); }
    mod alloc {
        struct Layout { size: usize, align: Alignment }
        #[valid(1, isize::MAX + 1)] struct Alignment(usize);
    }
    mod borrow { enum Cow<B: ?Sized> { Borrowed(&B), Owned(OwnedFormOf<B>) } }
    mod cell {
        use crate::{Cell, UnsafeCell};
        struct RefCell<T: ?Sized> { borrow: Cell<isize>, value: UnsafeCell<T> }
        struct OnceCell<T> { inner: UnsafeCell<Option<T>> }
        struct Ref<T: ?Sized> { value: &T, borrow: &isize }
        struct RefMut<T: ?Sized> { value: &T, borrow: &isize }
    }
    mod cmp {
        #[repr(i8)] enum Ordering { Less = -1, Equal, Greater }
        struct Reverse<T>(T);
    }
    mod collections {
        struct VecDeque<T> { head: usize, len: usize, buf: RawVec }
        struct BinaryHeap<T> { data: Vec<T> }
        struct LinkedList<T> { head: *const (), tail: *const (), len: usize }
        struct Root { height: usize, node: &() }
        struct BTreeMap<K, V> { root: Option<Root>, length: usize }
        struct BTreeSet<T> { map: BTreeMap<T, ()> }
        struct Table { bucket_mask: usize, ctrl: &u8, growth_left: usize, items: usize }
        struct HashMap<K, V, S = RandomState> { hash_builder: S, table: Table }
        struct HashSet<T, S = RandomState> { map: HashMap<T, (), S> }
        mod hash_map { use super::HashMap; use crate::RandomState; }
        mod hash_set { use super::HashSet; }
        mod btree_map { use super::BTreeMap; }
        mod btree_set { use super::BTreeSet; }
        mod vec_deque { use super::VecDeque; }
    }
    mod convert { enum Infallible {} }
    mod ffi {
        use crate::{c::*, CStr, CString};
        struct OsStr([u8]);
        struct OsString(Vec<u8>);
    }
    mod fmt { struct Error; type Result = crate::Result<(), Error>; }
    mod fs { struct File(std::os::fd::OwnedFd); }
    mod hash { use crate::RandomState; struct BuildHasherDefault<H>; }
    mod io { struct Error(&()); type Result<T> = crate::Result<T, Error>; }
    mod marker { struct PhantomData<T: ?Sized>; struct PhantomPinned; }
    mod mem {
        struct ManuallyDrop<T: ?Sized>(T);
        union MaybeUninit<T> { uninit: (), value: T }
    }
    mod net {
        struct Ipv4Addr([u8; 4]);
        struct Ipv6Addr([u8; 16]);
        enum IpAddr { V4(Ipv4Addr), V6(Ipv6Addr) }
        struct SocketAddrV4 { ip: Ipv4Addr, port: u16 }
        struct SocketAddrV6 { ip: Ipv6Addr, port: u16, flowinfo: u32, scope_id: u32 }
        enum SocketAddr { V4(SocketAddrV4), V6(SocketAddrV6) }
        struct TcpStream(std::os::fd::OwnedFd);
        struct TcpListener(std::os::fd::OwnedFd);
        struct UdpSocket(std::os::fd::OwnedFd);
    }
    mod num {
        use crate::nonzero::*;
        struct Wrapping<T>(T);
        struct Saturating<T>(T);
    }
    mod ops {
        struct Range<T> { start: T, end: T }
        struct RangeInclusive<T> { start: T, end: T, exhausted: bool }
        struct RangeFrom<T> { start: T }
        struct RangeTo<T> { end: T }
        enum Bound<T> { Included(T), Excluded(T), Unbounded }
        enum ControlFlow<B, C = ()> { Continue(C), Break(B) }
    }
    mod os {
        mod raw { use crate::c::*; }
        mod fd { type RawFd = i32; #[valid(0, -2)] struct OwnedFd(i32); }
    }
    mod path { struct Path([u8]); struct PathBuf(Vec<u8>); }
    mod pin { struct Pin<P> { pointer: P } }
    mod ptr { struct NonNull<T: ?Sized> { pointer: &T } }
    mod rc { struct Rc<T: ?Sized> { ptr: &T } struct Weak<T: ?Sized> { ptr: &T } }
    mod slice { struct Iter<T> { ptr: &(), end: *const () } }
    mod sync {
        use crate::atomic;
        struct Arc<T: ?Sized> { ptr: &T }
        struct Weak<T: ?Sized> { ptr: &T }
        struct Mutex<T: ?Sized> { futex: Cell<u32>, poison: Cell<u8>, data: UnsafeCell<T> }
        struct RwLock<T: ?Sized> { state: Cell<(u32, u32)>, poison: Cell<u8>, data: UnsafeCell<T> }
        struct Condvar(Cell<u32>);
        struct Once(Cell<u32>);
        struct OnceLock<T> { once: Once, value: UnsafeCell<std::mem::MaybeUninit<T>> }
    }
    mod task {
        enum Poll<T> { Ready(T), Pending }
        struct Waker { data: *const (), vtable: &() }
    }
    mod time {
        #[valid(0, 999_999_999)] struct Nanoseconds(u32);
        struct Duration { secs: u64, nanos: Nanoseconds }
        struct Instant(Duration);
        struct SystemTime(Duration);
    }
}
enum Option<T> { None, Some(T) }
enum Result<T, E> { Ok(T), Err(E) }
struct Box<T: ?Sized> { pointer: &T }
#[valid(0, isize::MAX)] struct Capacity(usize);
struct RawVec { ptr: &u8, cap: Capacity }
struct Vec<T> { buf: RawVec, len: usize }
struct String { vec: Vec<u8> }
struct CStr([u8]);
struct CString(Box<[u8]>);
struct OwnedFormOf<B: ?Sized>;
struct RandomState(u64, u64);
#[hides_niche] struct UnsafeCell<T: ?Sized> { value: T }
struct Cell<T: ?Sized> { value: UnsafeCell<T> }
mod libc { use crate::c::*; type size_t = usize; type ssize_t = isize; }
mod nonzero {
    #[valid(1, -1)] struct NonZero<T>(T);
    type NonZeroU8 = NonZero<u8>;
    type NonZeroI8 = NonZero<i8>;
    type NonZeroU16 = NonZero<u16>;
    type NonZeroI16 = NonZero<i16>;
    type NonZeroU32 = NonZero<u32>;
    type NonZeroI32 = NonZero<i32>;
    type NonZeroU64 = NonZero<u64>;
    type NonZeroI64 = NonZero<i64>;
    type NonZeroU128 = NonZero<u128>;
    type NonZeroI128 = NonZero<i128>;
    type NonZeroUsize = NonZero<usize>;
    type NonZeroIsize = NonZero<isize>;
}
mod atomic {
    enum Ordering { Relaxed, Release, Acquire, AcqRel, SeqCst }
    struct AtomicBool(u8);
    struct AtomicPtr<T>(usize);
    struct AtomicU8(u8);
    struct AtomicI8(i8);
    struct AtomicU16(u16);
    struct AtomicI16(i16);
    struct AtomicU32(u32);
    struct AtomicI32(i32);
    #[repr(align(8))] struct AtomicU64(u64);
    #[repr(align(8))] struct AtomicI64(i64);
    struct AtomicUsize(usize);
    struct AtomicIsize(isize);
}
mod c {
    use crate::{c_long, c_ulong}; // declared for the target, in reader.c
    type c_char = i8;
    type c_schar = i8;
    type c_uchar = u8;
    type c_short = i16;
    type c_ushort = u16;
    type c_int = i32;
    type c_uint = u32;
    type c_longlong = i64;
    type c_ulonglong = u64;
    type c_float = f32;
    type c_double = f64;
    #[repr(u8)] enum c_void { A, B }
}
