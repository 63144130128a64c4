// Objects are built in place, with or without guaranteed elision.
// RUN: %pooltidy dump %s -- -std=c++14 | FileCheck %s
// RUN: %pooltidy dump %s -- -std=c++20 | FileCheck %s

#include <pooltidy/annotations.h>

struct Base {
  virtual void run() = 0;
};
struct Part {
  Part();
  Part(const Part &);
  ~Part();
};
struct Whole : Base {
  Whole(int &count);
  void run() override;
  POOLTIDY_THREADS(2 + 2) Part part;
  int &count;
  int size = 3;
};
struct OnlyPointedTo {
  Part unused;
};

// CHECK:      type Whole [5Whole] complete
// CHECK-NEXT:   base Base
// CHECK-NEXT:   field part: Part
// CHECK-NEXT:   field count: i*
// CHECK-NEXT:   field size: i
// CHECK-NEXT:   override Whole::run -> Whole::run
// CHECK-NEXT:   override Base::run -> Whole::run
// CHECK:      type OnlyPointedTo [13OnlyPointedTo]{{$}}
// CHECK:      annotation threads 4 on field part

// CHECK-LABEL: function Whole::Whole
Whole::Whole(int &count) : count(count) {}
// CHECK:      %[[PART:[0-9]+]] = field part %2
// CHECK-NEXT: call Part::Part _, %[[PART]]
// CHECK-NEXT: cleanup Part %[[PART]] on-throw
// CHECK-NEXT: %[[COUNT:[0-9]+]] = field count %2
// CHECK-NEXT: store %[[COUNT]], %3 initialise
// CHECK-NEXT: %[[SIZE:[0-9]+]] = field size %2
// CHECK-NEXT: store %[[SIZE]], 3 initialise

// CHECK-LABEL: function returned
Part returned() { return Part(); }
// CHECK-NEXT: scope
// CHECK-NEXT:   call Part::Part _, %1
// CHECK-NEXT:   return

// CHECK-LABEL: function called
void called(Whole &whole, void (Base::*method)()) {
  whole.run();
  whole.Whole::run();
  (whole.*method)();
  delete[] new Part[4];
}
// CHECK:      call Whole::run _, %3 virtual
// CHECK-NEXT: call Whole::run _, %3  ;
// CHECK:      call-pointer _, %3, %
// CHECK-NEXT: %[[ARRAY:[0-9]+]] = new Part 4
// CHECK-NEXT: %[[EACH:[0-9]+]] = for-each Part[4] %[[ARRAY]]
// CHECK:          call Part::Part _, %[[EACH]]
// CHECK-NEXT: destroy Part[0] %[[ARRAY]]

// CHECK-LABEL: function captured
void captured(Part &part, OnlyPointedTo *) {
  int total = 0;
  auto task = [part, &total] { ++total; };
  void (*plain)() = [] {};
}
// CHECK:      %[[COPY:[0-9]+]] = field part $task.1
// CHECK-NEXT: call Part::Part _, %[[COPY]], %3
// CHECK-NEXT: %[[TOTAL:[0-9]+]] = field total $task.1
// CHECK-NEXT: store %[[TOTAL]], $total.0 initialise
// CHECK-NEXT: cleanup closure.{{[0-9]+}} $task.1
// CHECK-NEXT: store $plain.2, &captured::(lambda)::operator()
// CHECK-DAG:  function captured::(lambda)::operator() [invoke:
// CHECK-DAG:  field total %2
