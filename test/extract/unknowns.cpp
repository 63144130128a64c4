// What would only make the facts large or fragile is left unknown.
// RUN: %pooltidy dump %s -- | FileCheck %s

struct Pair {
  short key, values[2];
};
#define FOUR {1, {2, 3}}, {1, {2, 3}}, {1, {2, 3}}, {1, {2, 3}}
Pair table[] = {FOUR, FOUR};
#define SIXTEEN FOUR, FOUR, FOUR, FOUR
Pair longTable[] = {SIXTEEN, SIXTEEN, SIXTEEN, SIXTEEN, SIXTEEN};

// CHECK-LABEL: function table
// CHECK:       list-element Pair[8] @table, 7
// CHECK-LABEL: function longTable
// CHECK-NEXT:    scope
// CHECK-NEXT:      for-each Pair[80] @longTable
// CHECK-NEXT:        block
// CHECK-NEXT:          field key
// CHECK-NEXT:          opaque
// CHECK-NOT:   list-element

void log(int level, long line);
#define LEVEL 3
#define LOG(level) log(level, __LINE__)
struct Message {
  Message(int line);
};
void logs() {
  LOG(LEVEL);
  Message message(__LINE__);
}

// CHECK-LABEL: function logs
// CHECK:       [[LINE:%[0-9]+]] = opaque
// CHECK-NEXT:  call log _, _, 3, [[LINE]]
// CHECK-NEXT:  [[OTHER:%[0-9]+]] = opaque
// CHECK-NEXT:  call Message::Message {{.*}}, [[OTHER]]
