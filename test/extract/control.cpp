// Control flow keeps its structure, and each cleanup lands in the right scope.
// RUN: %pooltidy dump %s -- -std=c++20 -fopenmp | FileCheck %s --strict-whitespace

struct Guard {
  explicit Guard(int = 7);
  ~Guard();
  explicit operator bool() const;
};
int use(const Guard &);
void work();

// CHECK-LABEL: function temporaries
void temporaries() {
  const Guard &kept = Guard(use(Guard()));
  work();
}
// CHECK:      {{^    scope}}
// CHECK-NEXT: {{^      scope}}
// CHECK-NEXT:   %[[DEFAULT:[0-9]+]] = copy 7  ; control.cpp:5:24
// CHECK-NEXT:   call Guard::Guard _, $.1, %[[DEFAULT]]
// CHECK-NEXT:   cleanup Guard $.1
// CHECK-NEXT:   = call use _, _, $.1
// CHECK-NEXT:   call Guard::Guard _, $.0,
// CHECK-NEXT: {{^      cleanup}} Guard $.0  ; control.cpp:16:1
// CHECK-NEXT: call work

// CHECK-LABEL: function counted
void counted(int n) {
  constexpr int step = 1 << 2;
  for (int i = 0; i < n; i += step) {
    if (i == 8)
      continue;
    work();
  }
}
// CHECK:      loop %[[TEST:[0-9]+]]
// CHECK:          %[[TEST]] = less
// CHECK:              goto [[NEXT:[0-9]+]]
// CHECK:          call work
// CHECK-NEXT:     label [[NEXT]]
// CHECK-NEXT:   block
// CHECK-NEXT:     update add $i.2, 4

// CHECK-LABEL: function guarded
void guarded() {
  while (Guard held{1})
    work();
}
// CHECK:      loop _
// CHECK:        scope
// CHECK:          cleanup Guard $held.0
// CHECK:              goto [[END:[0-9]+]]
// CHECK:          call work
// CHECK:      label [[END]]

// CHECK-LABEL: function chosen
int chosen(int n) {
  switch (n) {
  case 1:
    work();
    break;
  default:
    return 2;
  }
  return 3;
}
// CHECK:      equal %{{[0-9]+}}, 1
// CHECK:          goto [[ONE:[0-9]+]]
// CHECK:      goto [[OTHER:[0-9]+]]
// CHECK-NEXT: label [[ONE]]
// CHECK-NEXT: call work
// CHECK-NEXT: goto [[END:[0-9]+]]
// CHECK-NEXT: label [[OTHER]]
// CHECK-NEXT: return 2
// CHECK-NEXT: label [[END]]
// CHECK-NEXT: return 3

// CHECK-LABEL: function caught
int caught() try {
  static Guard first(1);
  throw 5;
} catch (int code) {
  return code;
}
// CHECK:      try
// CHECK:          once @first
// CHECK-NEXT:       call Guard::Guard _, @first, 1
// CHECK-NEXT:     throw i 5
// CHECK-NEXT:   %[[THROWN:[0-9]+]] = catch i
// CHECK-NEXT:     load %[[THROWN]]

// CHECK-LABEL: function directed
void directed() {
#pragma omp parallel
  work();
}
// CHECK: call work
