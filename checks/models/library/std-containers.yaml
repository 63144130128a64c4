# The standard library's containers, iterators and algorithms.
models:
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,multimap,unordered_map,set,multiset,unordered_set}::(construct)"]
    do: >
      clear(this);
      if (argc() == 0 || is(arg0, "std::allocator") || is_callable(arg0)) return;
      if (is(arg0, "std::initializer_list")) for (each : arg0) add_copy(this, each);
      else if (!is_number(arg0) && argc() == 1) for (each : arg0) add_copy(this, each);
      else if (!is_number(arg0)) for (each : *container_of(arg0)) add_copy(this, each);
      else if (argc() == 1 || is(arg1, "std::allocator")) fill(this, arg0);
      else repeat(arg0) { push_back(this, clone(arg1)); }
  - define: add_copy(&container, &element)
    do: >
      if (is(element, "std::pair") && !is(container, "std::vector")) entry(container, element.first, element.second);
      else push_back(container, clone(element))
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,multimap,unordered_map,set,multiset,unordered_set}::(copy)"]
    do: 'clear(this); for (each : arg0) add_copy(this, each)'
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,multimap,unordered_map,set,multiset,unordered_set}::(move)"]
    do: clear(this); swap(this, arg0)
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,multimap,unordered_map,set,multiset,unordered_set}::(destroy)"]
    do: 'for (each : this) destroy(each)'
  - calls: ["std::{vector,deque,list,forward_list,map,multimap,unordered_map,set,multiset,unordered_set}::clear"]
    do: empty_out(this)
  - calls: ["std::{vector,deque,list,queue,stack,priority_queue,map,multimap,unordered_map,set,multiset,unordered_set}::swap"]
    do: swap(this, arg0)
  - calls: ["std::{vector,deque,list,queue,stack,priority_queue,map,multimap,unordered_map,set,multiset,unordered_set}::size"]
    do: return this.size
  - calls: ["std::{vector,deque,list,forward_list,queue,stack,priority_queue,map,multimap,unordered_map,set,multiset,unordered_set}::empty"]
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
    do: return *element(this, arg0)
  - calls: ["std::{vector,array}::data"]
    do: return element(this)
  - calls: ["std::{deque,list,forward_list}::pop_front", "std::queue::pop"]
    do: pop_front(this)
  - calls: ["std::{vector,deque,list}::pop_back", "std::stack::pop"]
    do: pop_back(this)
  - calls: ["std::priority_queue::pop"]
    do: erase(this)
  - calls: ["std::{vector,deque,list}::erase"]
    do: if (argc() == 1 && arg0 == 0) pop_front(this); else erase(this); iterator(result, &this, unknown(), 0)

  - calls: ["std::array::(array)"]
    do: ""
  - calls: ["std::array::size"]
    do: return extent(this)
  - calls: ["std::initializer_list::(range)", "std::span::(range)"]
    do: return *this
  - calls: ["std::span::(construct)"]
    do: 'this = argc() == 1 ? (is(arg0, "std::span") ? arg0 : &arg0) : unknown()'
  - calls: ["std::span::operator[]"]
    do: return *element(*this, arg0)
  - define: size_of(&container)
    do: 'return extent(container) ? extent(container) : container.size'
  - calls: ["std::{initializer_list,span}::size"]
    do: return size_of(*this)
  - calls: ["std::{size,ssize}"]
    do: return size_of(arg0)

  - calls: ["std::{map,unordered_map}::operator[]"]
    do: return entry(this, arg0)->second
  - calls: ["std::{map,unordered_map}::at"]
    do: return find(this, arg0)->second
  - calls: ["std::{map,multimap,unordered_map,set,multiset,unordered_set}::{count,contains}"]
    do: return find(this, arg0) != 0
  - calls: ["std::{map,multimap,unordered_map,set,multiset,unordered_set}::find"]
    do: 'let found = find(this, arg0); iterator(result, &this, found ? -1 : this.size, found)'
  - calls: ["std::{map,multimap,unordered_map}::{emplace,try_emplace,insert_or_assign,insert}"]
    do: >
      if (argc() == 0) return;
      let added = is(arg0, "std::pair") ? entry(this, arg0.first, arg0.second) : argc() == 2 ? entry(this, arg0, arg1) : entry(this, arg0);
      iterator(result.first, &this, -1, added)
  - calls: ["std::{set,multiset,unordered_set}::{insert,emplace}"]
    do: let added = entry(this, arg0); construct(*added, arg0)
  - calls: ["std::{map,multimap,unordered_map,set,multiset,unordered_set}::erase"]
    do: if (argc() == 1 && !is_iterator(arg0)) erase(this, arg0); else erase(this)
  - define: is_iterator(&it)
    do: return is(it, "std::_Rb_tree_iterator") || is(it, "std::_Rb_tree_const_iterator") || is(it, "std::__detail::_Node_iterator_base")

  - calls: ["std::{vector,deque,list,forward_list,map,multimap,unordered_map,set,multiset,unordered_set}::{begin,cbegin,rbegin}"]
    do: iterator(result, &this, 0, 0)
  - calls: ["std::{vector,deque,list,forward_list,map,multimap,unordered_map,set,multiset,unordered_set}::{end,cend,rend}"]
    do: iterator(result, &this, this.size, 0)
  - calls: ["std::array::{begin,cbegin}"]
    do: return &this
  - calls: ["std::{begin,cbegin}"]
    do: if (extent(arg0)) return &arg0; iterator(result, &arg0, 0, 0)
  - calls: ["std::{end,cend}"]
    do: if (!extent(arg0)) iterator(result, &arg0, arg0.size, 0)
  - calls:
      - "{__gnu_cxx::__normal_iterator,std::__wrap_iter,std::reverse_iterator,std::move_iterator,std::_Deque_iterator,std::_List_iterator,std::_List_const_iterator,std::_Rb_tree_iterator,std::_Rb_tree_const_iterator,std::__detail::_Node_iterator,std::__detail::_Node_const_iterator}::*"
    do: >
      if (calls("operator*")) return *element_at(this);
      if (calls("operator->")) return element_at(this);
      if (calls("operator++") || calls("operator--")) {
        if (argc() == 1) iterator(result, this.of, this, this.at);
        this += calls("operator++") ? 1 : -1; this.at = 0;
      }
      if (calls("operator+") || calls("operator-")) iterator(result, this.of, calls("operator+") ? this + arg0 : this - arg0, 0);
      if (calls("operator[]")) return *element(*this.of)
  - calls: ["{__gnu_cxx::__normal_iterator,std::__wrap_iter,std::move_iterator,std::_Deque_iterator,std::_List_const_iterator,std::_Rb_tree_const_iterator,std::__detail::_Node_const_iterator}::(construct)"]
    do: if (argc() == 1) iterator(this, arg0.of, arg0, arg0.at)
  - calls: [std::make_move_iterator]
    do: iterator(result, arg0.of, arg0, arg0.at)
  - calls: [std::back_inserter]
    do: return &arg0

  - calls: ["std::for_each"]
    do: 'for (each : *container_of(arg(argc() - 3))) invoke(arg(argc() - 1), each)'
  # In std::ranges the last argument is a projection.
  - calls: ["std::ranges::__{for_each,count_if,find_if,find_if_not}{_fn,::__fn}::operator()"]
    do: 'if (argc() == 3) for (each : arg0) invoke(arg1, each)'
  - calls: ["std::ranges::__any_of{_fn,::__fn}::operator()"]
    do: 'if (argc() != 3) return; for (each : arg0) if (invoke(arg1, each)) return 1; return 0'
  - calls: ["std::ranges::__none_of{_fn,::__fn}::operator()"]
    do: 'if (argc() != 3) return; for (each : arg0) if (invoke(arg1, each)) return 0; return 1'
  - calls: ["std::ranges::__all_of{_fn,::__fn}::operator()"]
    do: 'if (argc() != 3) return; for (each : arg0) if (!invoke(arg1, each)) return 0; return 1'
  - calls: ["std::ranges::__transform{_fn,::__fn}::operator()"]
    do: 'if (argc() == 4) for (each : arg0) write_to(arg1, invoke(arg2, each))'
  - calls: ["std::transform"]
    do: 'if (argc() == 4) for (each : *container_of(arg0)) write_to(arg2, invoke(arg3, each))'
  - define: write_to(&output, &made)
    do: if (is(output, "std::back_insert_iterator")) push_back(*output, clone(made)); else construct(*element(*container_of(output)), made)
  - calls: ["std::generate_n"]
    do: repeat(arg1) { let &made = invoke(arg2); if (is(arg0, "std::back_insert_iterator")) push_back(*arg0, clone(made)); }
  - calls: ["std::generate"]
    do: 'for (each : *container_of(arg0)) construct(each, invoke(arg2))'
  - calls: ["std::accumulate"]
    do: 'for (each : *container_of(arg0)) if (argc() == 4) invoke(arg3, arg2, each); else use(each)'
  # These call their last argument with elements that are not followed.
  - calls: ["std::{sort,stable_sort,partial_sort,nth_element,count_if,remove_if,erase_if,copy_if,partition,min_element,max_element,lower_bound,upper_bound,unique,reduce}"]
    do: if (is_callable(arg(argc() - 1))) repeat(unknown()) { invoke(arg(argc() - 1)); }
  - calls: ["std::any_of"]
    do: 'for (each : *container_of(arg0)) if (invoke(arg2, each)) return 1; return 0'
  - calls: ["std::none_of"]
    do: 'for (each : *container_of(arg0)) if (invoke(arg2, each)) return 0; return 1'
  - calls: ["std::all_of"]
    do: 'for (each : *container_of(arg0)) if (!invoke(arg2, each)) return 0; return 1'
  - calls: ["std::{find,find_if}"]
    do: >
      if (is_pointer(arg0)) return;
      for (each : *arg0.of) if (calls("find") ? each == arg2 : invoke(arg2, each)) { iterator(result, arg0.of, -1, &each); return; }
      iterator(result, arg0.of, arg1, 0)
