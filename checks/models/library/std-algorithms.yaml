# The algorithms that are too costly to read, that turn iterators into pointers,
# or that are common enough to deserve exact counts. The others are read.
adaptors:
  - "std::{for_each,transform,generate,accumulate,find,find_if,any_of,all_of,none_of,copy,copy_n,copy_if,move}"
  - "std::ranges::__{copy,move,copy_or_move,generate}{,_fn,::__fn}::operator()"
models:
  - calls: [std::for_each]
    do: 'for (each : *container_of(arg0)) invoke(arg2, each)'
  - calls: [std::accumulate]
    do: 'for (each : *container_of(arg0)) if (argc() == 4) invoke(arg3, arg2, each); else use(each)'
  - calls: [std::any_of]
    do: 'for (each : *container_of(arg0)) if (invoke(arg2, each)) return 1; return 0'
  - calls: [std::none_of]
    do: 'for (each : *container_of(arg0)) if (invoke(arg2, each)) return 0; return 1'
  - calls: [std::all_of]
    do: 'for (each : *container_of(arg0)) if (!invoke(arg2, each)) return 0; return 1'
  - calls: ["std::{find,find_if}"]
    do: >
      if (is_pointer(arg0)) { if (calls("find_if")) for (each : *container_of(arg0)) invoke(arg2, each); return; }
      for (each : *arg0.of) if (calls("find") ? each == arg2 : invoke(arg2, each)) { iterator(result, arg0.of, -1, &each); return; }
      iterator(result, arg0.of, arg1, 0)

  # The algorithms of std::ranges take a container, or two iterators.
  - define: is_position(&given)
    do: return is_iterator(given) || (is_pointer(given) && !extent(given))
  - define: range_of(&given)
    do: 'return is_position(given) ? container_of(given) : &given'
  - define: any_element(within)
    do: 'return is_number(*within) ? within : element(*within)'
  - define: write_to(&output, &made)
    do: >
      if (is(output, "std::*insert_iterator")) add_copy(*output, made);
      else if (is(output, "std::ostream*_iterator")) use(made);
      else construct(*any_element(container_of(output)), made)
  - define: copy_to(&output, from)
    do: >
      if (!is(output, "std::*insert_iterator") && is_number(*any_element(container_of(output))))
        *any_element(container_of(output)) = unknown(*any_element(from));
      else for (each : *from) write_to(output, each)
  - calls: ["std::{,uninitialized_}{copy,move}{,_n,_backward}", "std::{reverse,unique,remove}_copy"]
    do: copy_to(arg2, container_of(arg0))
  - calls: ["std::ranges::__{copy,move}{,_fn,::__fn}::operator()"]
    do: copy_to(arg(argc() - 1), range_of(arg0))
  - calls: [std::copy_if]
    do: 'for (each : *container_of(arg0)) if (invoke(arg3, each)) write_to(arg2, each)'
  - calls: [std::transform]
    do: >
      for (each : *container_of(arg0))
        if (argc() == 4) write_to(arg2, invoke(arg3, each));
        else write_to(arg3, invoke(arg4, each, *any_element(container_of(arg2))))
  - calls: [std::generate_n]
    do: repeat(arg1) { write_to(arg0, invoke(arg2)); }

  # Part of a range is taken for the whole. One value stands for a buffer of numbers.
  - define: overwrite(range, &value)
    do: 'if (is_number(*any_element(range))) *any_element(range) = value; else for (each : *range) construct(each, value)'
  - calls: ["std::{,uninitialized_}fill{,_n}"]
    do: if (is(arg0, "std::*insert_iterator")) repeat(arg1) { add_copy(*arg0, arg2); } else overwrite(container_of(arg0), arg2)
  - calls: ["std::ranges::__fill{,_n}{,_fn,::__fn}::operator()"]
    do: overwrite(range_of(arg0), arg(argc() - 1))
  - calls: ["std::array::fill"]
    do: overwrite(&this, arg0)
  - calls: [std::iota]
    do: overwrite(container_of(arg0), *box(unknown()))
  - calls: [std::generate, "std::ranges::__generate{,_fn,::__fn}::operator()"]
    do: >
      let range = range_of(arg0);
      if (extent(*range) && is_number(*element(*range))) *element(*range) = unknown();
      for (each : *range) construct(each, invoke(arg(argc() - 1)))

  # These reorder or search, and show elements to a predicate. Their moves are not followed.
  - define: show_elements(range, &test)
    do: 'if (is_callable(test)) for (each : *range) invoke(test, each, each)'
  - calls:
      - "std::{*sort,*sort_copy,nth_element,*_heap,*partition,*merge,set_union,set_intersection,set_difference}"
      - "std::{remove,remove_if,unique,reverse,rotate,*_permutation,shift_*,*_bound,equal_range,binary_search,search}"
    do: show_elements(container_of(arg0), arg(argc() - 1))
  - calls: ["std::{shuffle,random_shuffle,sample}", "std::ranges::__{shuffle,sample,reverse,rotate}{,_fn,::__fn}::operator()"]
    do: ""
  - calls: [std::erase_if]
    do: show_elements(&arg0, arg1); if (unknown()) erase(arg0)
  - calls: ["std::{list,forward_list}::{remove_if,sort,unique}"]
    do: if (argc() > 0) show_elements(&this, arg0); if (!calls("sort") && unknown()) erase(this)
  # In std::ranges the last argument is a projection.
  - calls: ["std::ranges::__{*sort,nth_element,*_heap,*partition,*merge,remove_if,unique,*_bound,equal_range,binary_search}{,_fn,::__fn}::operator()"]
    do: >
      if (is(arg(argc() - 1), "std::identity")) show_elements(range_of(arg0), arg(argc() - 2));
      else show_elements(range_of(arg0), arg(argc() - 1))

  # With a policy, an algorithm calls its last argument for each element. libstdc++ runs those calls on oneTBB.
  - calls: ["std::*({__pstl,std}::execution::{,un}sequenced_policy)"]
    do: show_elements(container_of(arg1), arg(argc() - 1))
  - calls: ["std::*({__pstl,std}::execution::parallel*_policy)"]
    do: >
      let &work = arg(argc() - 1); let group = new();
      if (!is_callable(work)) return;
      for (each : *container_of(arg1)) tbb_spawn(*group, &work, &each, &each);
      tbb_wait(*group, 1)
