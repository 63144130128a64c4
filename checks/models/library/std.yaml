# The standard library's values, smart pointers and function objects. The
# reserved names are the base classes that libstdc++ and libc++ declare the
# members in.
read_in_part: [std, __gnu_cxx, __gnu_debug, __pstl]
# Too costly to read, or of no use without the compiled library.
sealed:
  - "std::{allocator*,char_traits,default_delete,hash,less,greater,equal_to,pmr,__cxx1998}"
  - "std::{basic_*,*stream*,*format*,*print*,*regex*,chrono,filesystem,valarray,*_distribution,*_engine,generate_canonical}"
  - "std::{*exception*,*_with_nested,error_*,generator}"
  - "{__gnu_debug,__pstl}::*"
  - __cxxabiv1
# These pass on whatever they are given, so their types do not show what they carry.
read: ["std::{ranges,get,__pair_get,__get_pair,identity,counted_iterator,tuple,_Tuple_impl,_Head_base,__tuple_impl,__tuple_leaf}",
       "std::{coroutine_handle,noop_coroutine*,suspend_always,suspend_never}"]
carriers: ["std::{function,move_only_function,copyable_function,function_ref,any}"]
adaptors: ["std::{operator==,operator!=,operator<}"]
aliases:
  "std::{copyable_function,function_ref}": std::function
  "std::__optional_{storage,destruct}_base": std::optional
models:
  - calls: ["{std,__gnu_cxx,std::__detail}::operator=="]
    do: return compared(arg0) == compared(arg1)
  - calls: ["{std,__gnu_cxx,std::__detail}::operator!="]
    do: return compared(arg0) != compared(arg1)
  # An optional is compared by what it holds, and an empty one equals no value.
  - define: compared(&operand)
    do: >
      if (is(operand, "std::nullopt_t")) return "empty";
      if (is(operand, "std::optional")) return operand ? *operand : "empty";
      return operand
  - calls: ["{std,__gnu_cxx}::operator<"]
    do: return arg0 < arg1
  - calls: ["std::operator<(std::strong_ordering)"]
    do: return arg0 < 0
  # The end of time is -1.
  - calls: ["{std,boost}::chrono::time_point::max"]
    do: return -1
  # Only whether a timeout is zero is kept, since that needs no unit.
  - calls: ["std::chrono::duration::(construct)"]
    do: 'this = argc() > 0 && certainly(arg0 == 0) ? 0 : argc() > 0 ? unknown(arg0) : unknown()'
  - calls: std::min
    do: if (argc() == 2 && is_number(arg0)) return min(arg0, arg1)
  - calls: std::max
    do: if (argc() == 2 && is_number(arg0)) return max(arg0, arg1)
  - calls: std::clamp
    do: if (argc() == 3) return min(max(arg0, arg1), arg2)
  - calls: std::exchange
    do: >
      if (is_number(arg0) || is_pointer(arg0)) { let old = arg0; arg0 = arg1; return old; }
      move(result, arg0); construct(arg0, arg1)
  - calls: [std::swap]
    do: swap(arg0, arg1)
  - calls: ["std::{stoi,stol,stoul,stoll,stoull,stof,stod}"]
    do: if (unknown()) throw; return unknown(arg0)
  - calls: ["std::{__exception_ptr::,}exception_ptr::(construct)"]
    do: this = 0
  - calls: ["std::{__exception_ptr::,}exception_ptr::operator bool"]
    do: return this != 0
  - calls: [std::current_exception, std::make_exception_ptr]
    do: result = new()
  - calls: [std::rethrow_exception]
    do: throw
  - calls: [malloc, calloc, aligned_alloc, memalign, std::malloc, std::calloc, operator new, "std::{allocator,__new_allocator,allocator_traits}::allocate"]
    do: return new()
  - calls: [std::allocator_traits::construct]
    do: if (argc() == 3) construct(*arg1, arg2)
  - calls: [std::allocator_traits::destroy]
    do: destroy(*arg1)
  - calls: ["std::{allocator,__new_allocator,allocator_traits}::deallocate"]
    do: return
  - calls: [sysconf, get_nprocs]
    do: return cores()

  # Strings: a literal is known, and the empty string is 0.
  - calls: ["std::{basic_string,basic_string_view}::{(construct),operator=,assign}"]
    do: >
      if (argc() == 0) this = 0;
      else if (is_number(arg0)) this = unknown();
      else if (is(arg0, "std::allocator")) this = 0;
      else { this = arg0 == "" ? 0 : arg0; if (is_pointer(arg0) && extent(*arg0) && !is_number(arg1)) use(*arg0); }
  - calls: ["std::{basic_string,basic_string_view}::{c_str,data,operator T}"]
    do: return this
  - calls: ["std::{basic_string,basic_string_view}::empty"]
    do: return this == 0
  - calls: ["std::{basic_string,basic_string_view}::{size,length}"]
    do: 'return this == 0 ? 0 : unknown(this)'
  - calls: [std::basic_string::clear]
    do: this = 0
  # What is left after erasing a whole stretch is taken to be the task's own.
  - calls: [std::basic_string::erase]
    do: >
      if (argc() == 2 && is_number(arg0) && certainly(arg0 == 0 && arg1 == 2147483647)) this = 0;
      else this = argc() == 2 && (!is_number(arg0) || certainly(arg0 == 0)) ? unknown() : unknown(this)
  - calls: [std::basic_string::resize]
    do: 'this = arg0 == 0 ? 0 : unknown()'
  - calls: ["std::basic_string::{operator+=,append,push_back}"]
    do: this = appended(this, arg0)
  - calls: ["std::basic_string::{reserve,capacity,shrink_to_fit}"]
    do: ""
  - calls: [std::basic_string::swap]
    do: swap(this, arg0)
  - calls: [std::operator+]
    do: return appended(arg0, arg1)
  - calls: [std::to_string]
    do: return unknown(arg0)
  - calls: ["std::basic_{o,}stringstream::(construct)"]
    do: this = 0
  - calls: ["std::basic_{o,}stringstream::str"]
    do: 'if (argc() == 0) return this; this = arg0 == "" ? 0 : arg0'
  - calls: ["std::basic_ios::{clear,copyfmt,fill,imbue}", "std::ios_base::{flags,precision,setf,unsetf,width}"]
    do: return
  - calls: [std::operator<<]
    do: use(arg1); if (is(arg0, "std::basic_ostringstream") || is(arg0, "std::basic_stringstream")) arg0 = appended(arg0, arg1); return arg0
  - calls: [std::basic_ostream::operator<<]
    do: use(arg0); if (is(this, "std::basic_ostringstream") || is(this, "std::basic_stringstream")) this = appended(this, arg0)

  - calls: ["{std::,}{snprintf,sprintf,vsnprintf,strcpy,strncpy,memcpy,memmove}"]
    do: >
      for (each : arguments) if (&each != &arg0) use_text(each);
      if (extent(*arg0)) *element(*arg0) = unknown();
      else if (is_number(*arg0)) *arg0 = unknown();
      else { unmodelled(); if ((calls("memcpy") || calls("memmove")) && !extent(*arg1) && !is_number(*arg1)) construct(*arg0, *arg1); }
  - define: use_text(&given)
    do: use(given); if (is_pointer(given) && extent(*given)) use(*given)
  - calls: [puts, fputs, printf, fprintf]
    do: 'for (each : arguments) use_text(each); return unmodelled()'
  - calls: [strlen, strcmp, strncmp, strcasecmp, strncasecmp, memcmp]
    do: 'for (each : arguments) use_text(each)'
  - calls: ["{std::,}{strcat,strncat}"]
    do: if (extent(*arg0)) *element(*arg0) = appended(*element(*arg0), arg1)
  - define: set_bytes(&object, byte)
    do: >
      if (extent(object) && is_number(*element(object))) *element(object) = byte;
      else if (is_number(object)) object = certainly(byte == 0) ? 0 : unknown();
      else if (certainly(byte == 0)) zero(object)
  - calls: ["{std::,__builtin_,w,}memset"]
    do: set_bytes(*arg0, arg1)
  - calls: ["{explicit_,}bzero", OPENSSL_cleanse, sodium_memzero]
    do: set_bytes(*arg0, 0)

  - calls: [std::pair::(construct)]
    do: if (argc() == 2) { construct(this.first, arg0); construct(this.second, arg1); } else if (argc() == 1) { construct(this.first, arg0.first); construct(this.second, arg0.second); }
  - calls: [std::pair::operator=]
    do: construct(this.first, arg0.first); construct(this.second, arg0.second)
  - calls: [std::make_pair]
    do: construct(result.first, arg0); construct(result.second, arg1)
  - calls: ["std::get(std::{variant,array})"]
    do: >
      if (!is(arg0, "std::variant")) return member(arg0);
      let held = alternative(arg0);
      if (!held) throw;
      return *held

  - calls: ["std::{unique_ptr,shared_ptr,__shared_ptr,__shared_ptr_access}::{get,operator->}", "std::optional::operator->", "boost::{shared_ptr,scoped_ptr}::{get,operator->}"]
    do: return this
  - calls: ["std::{unique_ptr,shared_ptr,__shared_ptr_access,optional}::operator*", "boost::{shared_ptr,scoped_ptr,optional}::operator*", "std::reference_wrapper::{get,operator T}"]
    do: return *this
  - calls: ["std::{unique_ptr,shared_ptr,__shared_ptr_access}::operator[]"]
    do: return *element(*this, arg0)
  - calls: ["std::{unique_ptr,shared_ptr,__shared_ptr,optional,function,move_only_function}::operator bool", "std::optional::has_value", "boost::{shared_ptr,scoped_ptr,optional,function}::operator bool"]
    do: return this != 0

  - calls: ["std::unique_ptr::(construct)", "boost::scoped_ptr::(construct)"]
    do: >
      this = 0; this.deleter = 0;
      if (argc() > 0 && is(arg0, "std::unique_ptr")) swap(this, arg0);
      else if (argc() > 0) { this = arg0; if (argc() > 1) this.deleter = clone(arg1); }
  - calls: ["std::unique_ptr::(move)"]
    do: this = arg0; this.deleter = arg0.deleter; arg0 = 0
  - define: delete_owned(&holder, pointer)
    do: >
      if (!pointer) return;
      let deleter = is_callable(*holder.deleter) ? holder.deleter : template_argument(holder, 1);
      if (is_callable(*deleter)) invoke(*deleter, *box(pointer)); else destroy(*pointer)
  - calls: ["std::unique_ptr::(destroy)", "boost::scoped_ptr::(destroy)"]
    do: delete_owned(this, this)
  - calls: ["std::unique_ptr::{reset,operator=}", "boost::scoped_ptr::reset"]
    do: >
      let old = this; this = argc() > 0 ? arg0 : 0;
      if (argc() > 0 && is(arg0, "std::unique_ptr")) arg0 = 0;
      delete_owned(this, old)
  - calls: [std::unique_ptr::release]
    do: let pointer = this; this = 0; return pointer
  - calls: ["std::make_unique{,_for_overwrite}"]
    do: result = make(result); result.deleter = 0

  - define: adopt(&holder)
    do: >
      if (argc() == 0) own(holder, 0, 0);
      else if (is(arg0, "std::unique_ptr")) { own(holder, arg0, arg0.deleter); arg0 = 0; }
      else if (!is_pointer(arg0) && !is_number(arg0)) share(holder, argc() > 1 ? arg1 : arg0, arg0.block);
      else own(holder, arg0, argc() > 1 ? clone(arg1) : 0)
  # What comes with a deleter is taken to exist, unless it is known to be null.
  - calls: ["{std,boost}::shared_ptr::(construct)"]
    do: adopt(this); if (argc() > 1 && is_pointer(arg0) && !certainly(!arg0) && !this) this = new()
  - calls: ["{std,boost}::shared_ptr::(copy)"]
    do: share(this, arg0, arg0.block)
  - calls: ["{std,boost}::shared_ptr::(move)"]
    do: this = arg0; this.block = arg0.block; arg0 = 0; arg0.block = 0
  - calls: ["{std,boost}::shared_ptr::(destroy)"]
    do: disown(this)
  - calls: ["{std,boost}::shared_ptr::{reset,operator=}", "std::__shared_ptr::reset"]
    do: let &old = *new(); old.block = this.block; adopt(this); disown(old)
  - calls: ["{std,boost}::{make,allocate}_shared"]
    do: own(result, make(result), 0)
  - calls: ["{std,boost}::{static,dynamic,const}_pointer_cast"]
    do: share(result, arg0, arg0.block)
  - calls: ["{std,boost}::enable_shared_from_this::shared_from_this"]
    do: share(result, &this, this.block)
  - calls: ["std::enable_shared_from_this::weak_from_this"]
    do: result = &this; result.block = this.block
  - calls: ["std::weak_ptr::{(construct),operator=}"]
    do: 'this = argc() > 0 ? arg0 : 0; this.block = argc() > 0 ? arg0.block : 0'
  - calls: ["std::__weak_ptr::reset", "std::weak_ptr::reset"]
    do: this = 0; this.block = 0
  - calls: ["std::weak_ptr::lock"]
    do: share(result, this, this.block)
  - calls: ["std::{unique_ptr,shared_ptr,__shared_ptr,optional,function}::swap"]
    do: swap(this, arg0)

  # An optional, a variant and a function each point to a copy of what they hold.
  - define: hold(&holder)
    do: >
      if (argc() == 0 || is(arg0, "std::nullopt_t") || is(arg0, "boost::none_t")) holder = 0;
      else if (is(arg0, "std::optional")) holder = arg0 ? clone(*arg0) : 0;
      else holder = make(holder)
  - calls: ["{std,boost}::optional::(construct)"]
    do: hold(this)
  - calls: ["{std,boost}::optional::{operator=,reset}"]
    do: let old = this; hold(this); destroy(*old)
  - calls: ["{std,boost}::optional::emplace"]
    do: destroy(*this); this = make(this); return *this
  - calls: [std::make_optional]
    do: result = make(result)
  - calls: ["{std,boost}::optional::{value,get}"]
    do: use(this); if (!this) throw; return *this
  - calls: ["{std,boost}::optional::value_or"]
    do: use(this); if (this) return *this; return arg0
  - calls: ["std::optional::transform", "boost::optional::map"]
    do: 'use(this); result = this ? clone(invoke(arg0, *this)) : 0'
  - calls: ["std::optional::and_then", "boost::optional::flat_map"]
    do: use(this); if (this) return invoke(arg0, *this); result = 0
  - calls: ["std::optional::or_else"]
    do: use(this); if (!this) return invoke(arg0); result = clone(*this)
  - calls: ["{std,boost}::any::{(construct),operator=,reset,clear}"]
    do: 'this = argc() > 0 ? clone(arg0) : 0'
  - calls: ["std::any::has_value"]
    do: return this != 0
  - calls: ["{std,boost}::any_cast"]
    do: if (!is_pointer(arg0)) use(arg0); else if (unknown()) return 0; return *arg0
  - calls: ["{std,boost}::{optional,function}::(copy)", "std::variant::(copy)"]
    do: 'this = arg0 ? clone(*arg0) : 0'
  - calls: ["{std,boost}::{optional,function}::(move)", "std::{move_only_function,variant}::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["{std,boost}::{optional,function}::(destroy)", "std::{move_only_function,variant}::(destroy)"]
    do: destroy(*this)
  - define: wrap()
    do: >
      if (argc() == 0 || !is_callable(arg0)) return 0;
      if ((is_pointer(arg0) || is(arg0, "std::function")) && !arg0) return 0;
      return clone(arg0)
  - calls: ["{std,boost}::function::(construct)", "std::move_only_function::(construct)"]
    do: this = wrap()
  - calls: ["{std,boost}::function::operator=", "std::move_only_function::operator="]
    do: let old = this; this = wrap(); destroy(*old)
  - define: choose(&variant)
    do: >
      if (argc() == 0) return template_argument(variant, 0);
      if (argc() > 1 || is(arg0, "std::in_place_type_t") || is(arg0, "std::in_place_index_t")) return unknown();
      return clone(arg0)
  - calls: ["std::variant::(construct)"]
    do: this = choose(this)
  - calls: ["std::variant::operator="]
    do: let old = this; this = choose(this); destroy(*old)
  - calls: ["std::variant::emplace"]
    do: destroy(*this); this = make(this); return *this
  - calls: [std::get_if]
    do: return alternative(*arg0)
  - calls: [std::visit]
    do: if (argc() == 2 && is(arg1, "std::variant")) return invoke(arg0, *arg1); invoke(arg0)
  - calls: ["std::{function,move_only_function,reference_wrapper,_Bind,_Bind_result,__bind,__bind_r,_Mem_fn,_Mem_fn_base,__mem_fn}::{operator(),(callable)}",
            "boost::{function,function0,function1,function2,function3,function_n,_bi::bind_t,reference_wrapper}::{operator(),(callable)}"]
    do: return forward(*this)
  - calls: ["std::{bind,mem_fn}", boost::bind]
    do: 'if (is(arg0, "boost::type")) return pack(1); return pack(0)'
  - calls: ["std::{_Placeholder,placeholders::__ph}::(placeholder)", "boost::arg::(placeholder)", "{std,boost}::reference_wrapper::(reference)",
            "std::{_Bit_reference,__bit_reference}::(reference)"]
    do: ""
  - calls: ["{std,boost}::{ref,cref}"]
    do: 'return is(arg0, "std::reference_wrapper") ? arg0 : &arg0'
  - calls: [std::reference_wrapper::(construct)]
    do: this = &arg0
  - calls: ["std::invoke{,_r}"]
    do: return forward(arg0, 1)
