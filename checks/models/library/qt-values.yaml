# Qt's strings, containers, atomics and shared pointers, as far as pools use them.
sealed: [QtPrivate, "Q{String,ByteArray,StringView,List,ListSpecialMethods,ListSpecialMethodsBase,Queue,Stack,Hash,Map,Set}",
         "Q{BasicAtomicInteger,AtomicInteger,AtomicInt,SharedPointer}"]
models:
  # As with std::string, a literal is known and the empty string is 0.
  - calls: ["Q{String,ByteArray}::{(construct),operator=}"]
    do: 'this = argc() == 0 || arg0 == "" ? 0 : is_number(arg0) ? unknown() : arg0'
  - calls: [QtPrivate::qMakeStringPrivate]
    do: return &arg0
  - calls: ["QString::from{Utf8,Latin1,StdString}"]
    do: return *box(arg0)
  - calls: ["QString::to{StdString,Utf8,Latin1}"]
    do: return this
  - calls: [QString::number]
    do: return unknown(arg0)
  - calls: ["Q{String,ByteArray}::{isEmpty,isNull}"]
    do: return this == 0
  - calls: ["Q{String,ByteArray}::{size,length}"]
    do: 'return this == 0 ? 0 : unknown(this)'
  - calls: ["Q{String,ByteArray}::clear"]
    do: this = 0
  - calls: ["Q{String,ByteArray}::{append,operator+=}"]
    do: this = appended(this, arg0)

  - calls: ["Q{List,Queue,Stack,Hash,Map,Set}::(construct)"]
    do: >
      clear(this);
      if (argc() == 0) return;
      if (is_number(arg0) && argc() == 1) fill(this, arg0);
      else if (is_number(arg0)) repeat(arg0) { push_back(this, clone(arg1)); }
      else for (each : *(argc() == 1 ? &arg0 : container_of(arg0))) add_copy(this, each)
  - calls: ["Q{List,Queue,Stack}::(copy)"]
    do: 'clear(this); for (each : arg0) push_back(this, clone(each))'
  - calls: ["Q{List,Queue,Stack}::(move)"]
    do: clear(this); swap(this, arg0)
  - calls: ["Q{List,Queue,Stack}::(destroy)"]
    do: 'for (each : this) destroy(each)'
  - calls: ["Q{List,Hash,Map,Set}::clear"]
    do: empty_out(this)
  - calls: ["Q{List,Queue,Stack}::swap"]
    do: swap(this, arg0)
  - calls: ["Q{List,Hash,Map,Set}::{size,length,count}"]
    do: if (argc() == 0) return this.size
  - calls: ["Q{List,Hash,Map,Set}::{isEmpty,empty}"]
    do: return this.size == 0
  - calls: ["QList::{reserve,squeeze}"]
    do: ""
  - calls: [QList::resize]
    do: fill(this, arg0)
  - calls: ["QList::{append,push_back,operator<<,operator+=}", QQueue::enqueue, QStack::push]
    do: 'if (is(arg0, "QList") && !is(*template_argument(this, 0), "QList")) for (each : arg0) push_back(this, clone(each)); else push_back(this, make(this))'
  - calls: ["QList::{emplaceBack,emplace_back}"]
    do: let added = make(this); push_back(this, added); return *added
  - calls: ["QList::{prepend,push_front}"]
    do: push_front(this, make(this))
  - calls: ["QList::{first,front,constFirst}", QQueue::head]
    do: if (argc() == 0) return *front(this)
  - calls: ["QList::{last,back,constLast}", QStack::top]
    do: if (argc() == 0) return *back(this)
  - calls: ["QList::{operator[],at,value}"]
    do: return *element(this, arg0)
  - calls: ["QList::{removeFirst,pop_front}"]
    do: pop_front(this)
  - calls: ["QList::{removeLast,pop_back}"]
    do: pop_back(this)
  - calls: [QList::takeFirst, QQueue::dequeue]
    do: let taken = clone(*front(this)); pop_front(this); return *taken
  - calls: [QList::takeLast, QStack::pop]
    do: let taken = clone(*back(this)); pop_back(this); return *taken
  - calls: ["QList::{begin,cbegin,constBegin}"]
    do: iterator(result, &this, 0, 0)
  - calls: ["QList::{end,cend,constEnd}"]
    do: iterator(result, &this, this.size, 0)
  - calls: ["Q{Hash,Map}::operator[]"]
    do: return entry(this, arg0)->second
  - calls: ["Q{Hash,Map}::insert"]
    do: if (argc() == 2) construct(entry(this, arg0)->second, arg1)
  - calls: [QSet::insert]
    do: construct(*entry(this, arg0), arg0)
  - calls: ["Q{Hash,Map}::value"]
    do: let found = find(this, arg0); if (found) return found->second; if (argc() > 1) return arg1
  - calls: ["Q{Hash,Map,Set}::contains"]
    do: return find(this, arg0) != 0
  - calls: ["Q{Hash,Map,Set}::remove"]
    do: erase(this, arg0)
  - calls: ["Q{Hash,Map}::(range)"]
    do: 'let values = new(); for (each : this) push_back(*values, &each.second); return *values'

  - calls: ["Q{BasicAtomicInteger,AtomicInteger,AtomicInt}::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["QBasicAtomicInteger::{loadRelaxed,loadAcquire,operator T}"]
    do: return this
  - calls: ["QBasicAtomicInteger::{storeRelaxed,storeRelease,operator=}", "QBasicAtomicInteger::fetchAndStore{Relaxed,Acquire,Release,Ordered}"]
    do: let old = this; this = arg0; return old
  - calls: ["QBasicAtomicInteger::fetchAndAdd{Relaxed,Acquire,Release,Ordered}", QBasicAtomicInteger::operator+=]
    do: 'let old = this; this += arg0; return calls("operator+=") ? old + arg0 : old'
  - calls: ["QBasicAtomicInteger::fetchAndSub{Relaxed,Acquire,Release,Ordered}", QBasicAtomicInteger::operator-=]
    do: 'let old = this; this -= arg0; return calls("operator-=") ? old - arg0 : old'
  - calls: ["QBasicAtomicInteger::{ref,deref,operator++,operator--}"]
    do: >
      let old = this; let step = calls("ref") || calls("operator++") ? 1 : -1; this += step;
      return calls("ref") || calls("deref") ? old + step != 0 : argc() == 0 ? old + step : old
  - calls: ["QBasicAtomicInteger::testAndSet{Relaxed,Acquire,Release,Ordered}"]
    do: if (this != arg0) return 0; this = arg1; return 1

  - calls: ["QSharedPointer::(construct)"]
    do: adopt(this)
  - calls: ["QSharedPointer::(copy)"]
    do: share(this, arg0, arg0.block)
  - calls: ["QSharedPointer::(destroy)"]
    do: disown(this)
  - calls: ["QSharedPointer::{reset,clear,operator=}"]
    do: let &old = *new(); old.block = this.block; adopt(this); disown(old)
  - calls: ["QSharedPointer::{data,get,operator->}"]
    do: return this
  - calls: [QSharedPointer::operator*]
    do: return *this
  - calls: ["QSharedPointer::operator bool"]
    do: return this != 0
  - calls: ["QSharedPointer::{isNull,operator!}"]
    do: return this == 0
  - calls: [QSharedPointer::create]
    do: own(result, make(result), 0)
