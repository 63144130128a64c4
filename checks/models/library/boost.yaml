# Boost's containers, pointers and signals. Its scope guards, adaptors and synchronised queues are read.
read_in_part: [boost]
# Too costly to read, or of no use without the compiled library.
sealed:
  - "boost::{container,unordered,intrusive,multi_index*,bimaps,icl,heap,cb_details,lockfree,atomics,signals2,pool*,object_pool}"
  - "boost::{variant*,get,*visitor*,detail::variant,tuples,fusion,mpl,hana,phoenix,proto,spirit,xpressive,parameter,lambda}"
  - "boost::{archive,serialization,json,property_tree,program_options,log,unit_test,test_tools,python,*format*,io,iostreams,*lexical*,locale,regex*,re_detail*}"
  - "boost::{system,*exception*,filesystem,process,interprocess,chrono,*_time,context,coroutines*,fibers}"
  - "boost::{math,multiprecision,numeric,geometry,random,accumulators,hash*}"
# Its guards are tested by function objects that carry nothing.
read: [boost::scope]
carriers: ["boost::function*"]
adaptors: ["boost::operator{==,!=}"]
aliases:
  "boost::{container,unordered}": std
  "boost::container::{small_vector,small_vector_base,static_vector,stable_vector}": std::vector
  "boost::{circular_buffer,csbl::devector}": std::deque
  boost::array: std::array
  boost::weak_ptr: std::weak_ptr
models:
  - calls: ["boost::circular_buffer::(construct)"]
    do: clear(this)
  # References are not counted, so what they share is never seen to be destroyed.
  - calls: ["boost::intrusive_ptr::{(construct),operator=,reset}"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["boost::intrusive_ptr::{get,operator->,detach}"]
    do: let pointer = this; return pointer
  - calls: ["boost::intrusive_ptr::operator*"]
    do: return *this
  - calls: ["boost::intrusive_ptr::operator bool", "boost::function*::operator {bool,T}"]
    do: return this != 0
  - calls: ["boost::{shared_ptr,scoped_ptr,intrusive_ptr,optional,function*}::operator!", boost::function_base::empty]
    do: return this == 0
  - calls: [boost::operator==]
    do: if (is(arg0, "boost::*_ptr")) return arg0 == arg1
  - calls: [boost::operator!=]
    do: if (is(arg0, "boost::*_ptr")) return arg0 != arg1

  # A signal is the list of its slots. Disconnecting is not followed.
  - calls: ["boost::signals2::signal::(construct)"]
    do: clear(this)
  - calls: ["boost::signals2::slot::(construct)"]
    do: this = pack(0)
  - calls: ["boost::signals2::slot::{operator(),(callable)}"]
    do: return forward(*this)
  - calls: [boost::signals2::signal::connect]
    do: if (is_callable(arg0)) push_back(this, clone(arg0))
  - calls: ["boost::signals2::signal::{operator(),(callable)}"]
    do: 'for (each : this) forward(each)'

  - calls: ["boost::{interprocess,fibers,signals2}::*mutex::lock"]
    do: take_lock(this)
  - calls: ["boost::{interprocess,fibers,signals2}::*mutex::{try_lock,timed_lock}"]
    do: return try_lock(this)
  - calls: ["boost::{interprocess,fibers,signals2}::*mutex::unlock"]
    do: unlock(this)
  - calls: ["boost::interprocess::scoped_lock::(construct)"]
    do: guard_build(this)
  - calls: ["boost::interprocess::scoped_lock::{(destroy),unlock}"]
    do: if (this.owns) guard_unlock(this)
  - calls: [boost::interprocess::scoped_lock::lock]
    do: guard_lock(this)
  - calls: ["boost::interprocess::scoped_lock::{owns,operator T}"]
    do: return this.owns
