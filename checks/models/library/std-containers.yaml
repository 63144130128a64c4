# The standard library's containers and iterators. The debug mode's containers
# are built on those in std::__cxx1998.
adaptors: ["std::{reverse_iterator,move_iterator,make_reverse_iterator,make_move_iterator}", "std::{begin,cbegin,end,cend,size,ssize,distance,next,prev,advance}"]
aliases: {"std::__cxx1998": std, __gnu_debug: std}
models:
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,*multimap,*_map,set,*multiset,*_set}::(construct)"]
    do: >
      clear(this);
      if (argc() == 0 || is(arg0, "std::allocator") || is_callable(arg0)) return;
      if (is(arg0, "std::initializer_list")) for (each : arg0) add_copy(this, each);
      else if (!is_number(arg0) && argc() == 1) for (each : arg0) add_copy(this, each);
      else if (!is_number(arg0)) for (each : *container_of(arg0)) add_copy(this, each);
      else if (argc() == 1 || is(arg1, "std::allocator")) fill(this, arg0);
      else repeat(arg0) { push_back(this, clone(arg1)); }
  # A view's elements are made one by one, by code that is read.
  - define: add_view(&container, &view)
    do: >
      let &first = call_method(view, "begin");
      repeat(call_method(view, "size")) { push_back(container, clone(call_method(first, "operator*"))); }
  - calls: ["std::{vector,deque,list}::(construct)(std::from_range_t)"]
    do: 'clear(this); if (is(arg1, "std::ranges::**")) add_view(this, arg1); else for (each : arg1) add_copy(this, each)'
  - calls: ["std::{vector,deque,list}::append_range(std::ranges::**)"]
    do: add_view(this, arg0)
  - calls: ["std::{vector,deque,list}::(construct)(std::ranges::**)"]
    do: clear(this); repeat(unknown()) { push_back(this, clone(call_method(arg0, "operator*"))); }
  - calls: ["std::{vector,deque,list}::append_range"]
    do: 'for (each : arg0) add_copy(this, each)'
  - define: add_copy(&container, &element)
    do: >
      if (is(element, "std::pair") && is(container, "**map")) entry(container, element.first, element.second);
      else push_back(container, clone(element))
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,*multimap,*_map,set,*multiset,*_set}::(copy)"]
    do: 'clear(this); for (each : arg0) add_copy(this, each)'
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,*multimap,*_map,set,*multiset,*_set}::(move)"]
    do: clear(this); swap(this, arg0)
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,*multimap,*_map,set,*multiset,*_set}::(destroy)"]
    do: 'for (each : this) destroy(each)'
  - calls: ["std::{vector,deque,list,forward_list,map,*multimap,*_map,set,*multiset,*_set}::clear"]
    do: empty_out(this)
  - calls: ["std::{vector,deque,list,queue,stack,priority_queue,map,*multimap,*_map,set,*multiset,*_set}::swap"]
    do: swap(this, arg0)
  - calls: ["std::{vector,deque,list,queue,stack,priority_queue,map,*multimap,*_map,set,*multiset,*_set}::size"]
    do: return this.size
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,*multimap,*_map,set,*multiset,*_set}::empty"]
    do: return this.size == 0
  - calls: ["std::{vector,unordered_map,unordered_set}::{reserve,capacity,shrink_to_fit}"]
    do: ""
  - calls: ["std::{vector,deque,list}::{operator=,assign}"]
    do: >
      empty_out(this);
      if (is_number(arg0)) repeat(arg0) { push_back(this, clone(arg1)); }
      else if (argc() == 1) for (each : arg0) push_back(this, clone(each));
      else for (each : *container_of(arg0)) push_back(this, clone(each))
  - calls: ["std::{vector,deque,list}::resize"]
    do: fill(this, arg0)

  - calls: ["std::{vector,deque,list}::{push_back,emplace_back}", "std::{queue,stack,priority_queue}::{push,emplace}"]
    do: let added = make(this); push_back(this, added); return *added
  - calls: ["std::{deque,list,forward_list}::{push_front,emplace_front}"]
    do: let added = make(this); push_front(this, added); return *added
  - calls: ["std::{vector,deque,list}::{insert,emplace}"]
    do: >
      if (argc() == 3 && !is_number(arg1)) for (each : *container_of(arg1)) push_back(this, clone(each));
      else if (argc() == 2) push_back(this, clone(arg1));
      iterator(result, &this, unknown(), 0)
  - calls: ["std::list::splice"]
    do: if (argc() == 2 && this.size == 0) swap(this, arg1); else { push_back(this, front(arg1)); pop_front(arg1); }
  - calls: ["std::{vector,deque,list,forward_list,queue,array,span}::front"]
    do: return *front(this)
  - calls: ["std::{vector,deque,list,queue,array}::back", "std::stack::top"]
    do: return *back(this)
  - calls: ["std::priority_queue::top"]
    do: return *element(this)
  - calls: ["std::{vector,deque,array}::{operator[],at}"]
    do: if (is(result, "std::_Bit_reference") || is(result, "std::__bit_reference")) return element(this, arg0); return *element(this, arg0)
  - calls: ["std::{_Bit_reference,__bit_reference}::operator bool"]
    do: return *this
  - calls: ["std::{_Bit_reference,__bit_reference}::operator="]
    do: 'if (is_number(arg0)) *this = arg0; else *this = *arg0'
  - calls: ["std::{vector,array}::data"]
    do: return element(this)
  - calls: ["std::{deque,list,forward_list}::pop_front", "std::queue::pop"]
    do: pop_front(this)
  - calls: ["std::{vector,deque,list}::pop_back", "std::stack::pop"]
    do: pop_back(this)
  - calls: ["std::priority_queue::pop", "std::{list,forward_list}::remove"]
    do: erase(this)
  - define: spans_all(&container)
    do: return argc() == 2 && certainly(arg0 == 0 && arg1 == container.size)
  - calls: ["std::{vector,deque,list}::erase"]
    do: if (argc() == 1 && certainly(arg0 == 0)) pop_front(this); else if (spans_all(this)) empty_out(this); else erase(this); iterator(result, &this, unknown(), 0)

  - calls: ["std::array::(array)"]
    do: ""
  - calls: ["std::array::size"]
    do: return extent(this)
  - calls: ["std::initializer_list::(range)", "std::span::(range)"]
    do: return *this
  - calls: ["std::span::(construct)"]
    do: 'this = argc() == 1 ? (is(arg0, "std::span") ? arg0 : &arg0) : argc() == 2 && is_iterator(arg0) ? arg0.of : unknown()'
  # A part is taken for the whole.
  - calls: ["std::span::{first,last,subspan}"]
    do: return this
  - calls: ["std::span::operator[]"]
    do: return *element(*this, arg0)
  - define: size_of(&container)
    do: 'return extent(container) ? extent(container) : container.size'
  - calls: ["std::{initializer_list,span}::size"]
    do: return size_of(*this)
  - calls: ["std::{size,ssize}"]
    do: return size_of(arg0)

  - calls: ["std::{map,*_map}::operator[]"]
    do: return entry(this, arg0)->second
  - calls: ["std::{map,*_map}::at"]
    do: return find(this, arg0)->second
  - calls: ["std::{map,*multimap,*_map,set,*multiset,*_set}::{count,contains}"]
    do: 'use(this.size); return find(this, arg0) != 0 && (this.size != 0 || !read_from(this.size, this.size))'
  - calls: ["std::{map,*multimap,*_map,set,*multiset,*_set}::find"]
    do: 'use(this.size); let found = find(this, arg0); iterator(result, &this, found ? -1 : this.size, found)'
  - calls: ["std::{map,*multimap,*_map,set,*multiset,*_set}::{lower,upper}_bound"]
    do: iterator(result, &this, unknown(), 0)
  - calls: ["std::{map,*multimap,*_map,set,*multiset,*_set}::equal_range"]
    do: iterator(result.first, &this, unknown(), 0); iterator(result.second, &this, unknown(), 0)
  # A node points to its entry.
  - calls: ["std::{map,*multimap,*_map}::extract"]
    do: >
      if (is_iterator(arg0)) { result = element_at(arg0); erase(this); }
      else { result = find(this, arg0); erase(this, arg0); }
  - calls: ["std::{_Node_handle*,__*node_handle*}::*"]
    do: >
      if (calls("mapped")) return this->second;
      if (calls("key")) return this->first;
      if (calls("empty")) return this == 0;
      if (calls("operator bool")) return this != 0
  - calls: ["std::{map,*multimap,*_map}::{emplace,try_emplace,insert_or_assign,insert}"]
    do: >
      if (argc() == 0) return;
      let added = is(arg0, "std::pair") ? entry(this, arg0.first, arg0.second) : argc() == 2 ? entry(this, arg0, arg1) : entry(this, arg0);
      iterator(result.first, &this, -1, added)
  - calls: ["std::{set,*multiset,*_set}::{insert,emplace}"]
    do: let added = entry(this, arg0); construct(*added, arg0)
  - calls: ["std::{map,*multimap,*_map,set,*multiset,*_set}::erase"]
    do: if (argc() == 1 && !is_iterator(arg0)) erase(this, arg0); else if (spans_all(this)) empty_out(this); else erase(this)

  - calls: ["std::{vector,deque,list,forward_list,map,*multimap,*_map,set,*multiset,*_set}::{begin,cbegin,rbegin,crbegin}"]
    do: iterator(result, &this, 0, 0)
  - calls: ["std::{vector,deque,list,forward_list,map,*multimap,*_map,set,*multiset,*_set}::{end,cend,rend,crend}"]
    do: iterator(result, &this, this.size, 0)
  - calls: ["std::array::{begin,cbegin}"]
    do: return &this
  - calls: ["std::{initializer_list,span}::begin"]
    do: if (!is_iterator(result)) return this; iterator(result, this, 0, 0)
  - calls: ["std::span::end"]
    do: iterator(result, this, size_of(*this), 0)
  - calls: ["std::{begin,cbegin}"]
    do: if (extent(arg0)) return &arg0; iterator(result, &arg0, 0, 0)
  - calls: ["std::{end,cend}"]
    do: if (!extent(arg0)) iterator(result, &arg0, arg0.size, 0)
  # Every implementation gives its containers' iterators a reserved name that says so.
  - calls:
      - "{std,std::__detail,__gnu_cxx}::_*_iter{,ator}::*"
      - "std::{reverse,move}_iterator::*"
      - "boost::{container::vec_iterator,container::dtl::*iterator*,cb_details::iterator,unordered::**iterator}::*"
    do: >
      if (calls("operator*")) return *element_at(this);
      if (calls("operator->")) return element_at(this);
      if (calls("operator[]")) return *element(*this.of);
      if (calls("operator==")) return this == arg0;
      if (calls("operator!=")) return this != arg0;
      if (calls("operator=")) iterator(this, arg0.of, arg0, arg0.at);
      if (calls("operator++") || calls("operator--")) {
        if (argc() == 1) iterator(result, this.of, this, this.at);
        this += calls("operator++") ? 1 : -1; this.at = 0;
      }
      if (calls("operator+=") || calls("operator-=")) { this += calls("operator+=") ? arg0 : -arg0; this.at = 0; }
      if (calls("operator-") && !is_number(arg0)) return distance(arg0, this);
      if (calls("operator+") || calls("operator-")) iterator(result, this.of, calls("operator+") ? this + arg0 : this - arg0, 0)
  - calls: ["{std,std::__detail,__gnu_cxx}::_*_iter{,ator}::(construct)", "std::move_iterator::(construct)", "boost::container::vec_iterator::(construct)"]
    do: if (argc() == 1) iterator(this, container_of(arg0), arg0, arg0.at)
  - define: turn_round(&into, &it)
    do: 'iterator(into, container_of(it), is_pointer(it) ? unknown() : it.of->size - it, 0)'
  - calls: ["std::reverse_iterator::(construct)"]
    do: if (argc() == 1 && is(arg0, "std::reverse_iterator")) iterator(this, arg0.of, arg0, 0); else if (argc() == 1) turn_round(this, arg0)
  - calls: [std::make_reverse_iterator]
    do: turn_round(result, arg0)
  - calls: [std::make_move_iterator]
    do: iterator(result, container_of(arg0), arg0, arg0.at)
  - calls: ["{std,__gnu_cxx}::operator{+,-}({std,__gnu_cxx,__gnu_debug}::*_iter{,ator})"]
    do: 'if (!is_number(arg1)) return distance(arg1, arg0); iterator(result, arg0.of, calls("operator+") ? arg0 + arg1 : arg0 - arg1, 0)'
  - calls: ["{std,__gnu_cxx}::operator<=>({std,__gnu_cxx,__gnu_debug}::*_iter{,ator})"]
    do: return distance(arg1, arg0)
  - calls: [std::distance]
    do: return distance(arg0, arg1)
  - calls: ["std::{next,prev}"]
    do: 'if (!is_pointer(arg0)) iterator(result, arg0.of, calls("next") ? arg0 + arg1 : arg0 - arg1, 0)'
  - calls: [std::advance]
    do: if (is_pointer(arg0)) arg0 = unknown(arg0); else { arg0 += arg1; arg0.at = 0; }
  - calls: [std::iter_swap]
    do: swap(*element_at(arg0), *element_at(arg1))

  # An inserter points to its container.
  - calls: ["std::{back_,front_,}inserter"]
    do: return &arg0
  - calls: ["std::{back_,front_,}insert_iterator::(construct)"]
    do: this = &arg0
  - calls: ["std::{back_,front_,}insert_iterator::*"]
    do: if (calls("operator=")) add_copy(*this, arg0); return this
