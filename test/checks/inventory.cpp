// `pooltidy pools` on a program with several pools, two of them misused.

// RUN: %pooltidy pools %s --config %S/Inputs/acme.yaml -- | FileCheck %s
// RUN: %pooltidy pools %s --config %S/Inputs/acme.yaml --set Config::request_threads=2 -- \
// RUN:   | FileCheck %s --check-prefix=FEWER

#include "Inputs/acme.h"

struct Config {
  int request_threads = 8;
};

void send_receipt();

void query(acme::Database &db) {
  db.take();
  db.give_back();
}

int main() {
  Config config;
  // CHECK-LABEL: EXECUTOR
  acme::Pool requests(config.request_threads);
  // CHECK-DAG: {{^}}requests 8 {{.*}}inventory.cpp:[[@LINE-1]]:{{.*}} 'Config::request_threads', {{.*}}inventory.cpp:10:
  acme::Pool reports(2);
  // CHECK-DAG: {{^}}reports 2 {{.*}}inventory.cpp:[[@LINE-1]]:
  acme::Pool mail(1);
  // CHECK-DAG: {{^}}mail 1 {{.*}}inventory.cpp:[[@LINE-1]]:

  // CHECK-LABEL: RESOURCES CAPACITY Tn Cm NEEDED
  acme::Database primary(6);
  // CHECK-DAG: {{^}}primary 6 8 2 9 {{.*}}inventory.cpp:[[@LINE-1]]:
  // FEWER: {{^}}primary 6 2 2 3
  // FEWER-NOT: primary FAULTY
  acme::Database replica(3);
  // CHECK-DAG: {{^}}replica 3 2 1 1 {{.*}}inventory.cpp:[[@LINE-1]]:

  // CHECK-LABEL: TASKS OF
  for (int i = 0; i < 100; ++i) {
    requests.submit([&] {
      // CHECK-DAG: {{^}}requests {{.*}}inventory.cpp:[[@LINE-1]]:
      primary.take();
      query(primary);
      primary.give_back();
      mail.submit([] { send_receipt(); });
    });
    reports.submit([&] { reports.submit([&] { query(replica); }).wait(); });
    // CHECK-DAG: {{^}}reports {{.*}}inventory.cpp:[[@LINE-1]]:
  }
}

// CHECK-LABEL: USER USE POOL
// CHECK-DAG: other threads submits requests{{$}}
// CHECK-DAG: requests submits mail{{$}}
// CHECK-DAG: requests holds primary FAULTY
// CHECK-DAG: reports waits reports FAULTY
// CHECK-DAG: reports holds replica{{$}}
