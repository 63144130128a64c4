// A size that only deployment knows replaces the default in the code.

// DEFINE: %{acme} = --config %S/Inputs/acme.yaml
// RUN: %check_pooltidy %s %{acme} --check-prefix=NONE
// RUN: %check_pooltidy %s %{acme} --set Config::threads=8
// RUN: %check_pooltidy %s %{acme} --set Config::threads=8 --set connections=9 --check-prefix=NONE
// RUN: %check_pooltidy %s %{acme} --set shop::Config::connections=4 --check-prefix=FEWER

// The same from the file, which the option overrides.
// RUN: cat %S/Inputs/acme.yaml > %t.yaml
// RUN: echo 'sizes: {"Config::threads": 8}' >> %t.yaml
// RUN: %check_pooltidy %s --config %t.yaml
// RUN: %check_pooltidy %s --config %t.yaml --set Config::threads=4 --check-prefix=NONE

// The file is found above the source.
// RUN: rm -rf %t && mkdir -p %t/src && cp %s %t/src/main.cpp && cp %t.yaml %t/.pooltidy.yaml
// RUN: %check_pooltidy %t/src/main.cpp -- -I%S

// A name that matches nothing is an error, and so is part of a word.
// RUN: %exits 2 %pooltidy check %s %{acme} --set Config::thread=8 -- 2>&1 | FileCheck %s --check-prefix=TYPO
// RUN: %exits 2 %pooltidy check %s %{acme} --set fig::threads=8 -- 2>&1 | FileCheck %s --check-prefix=PART
// RUN: echo 'sizes: {"Config::thread": 8}' > %t.typo.yaml
// RUN: %exits 2 %pooltidy check %s --config %t.typo.yaml -- 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: {{.*}}'Config::thread'
// PART: error: {{.*}}'fig::threads'

#include "Inputs/acme.h"

namespace shop {
struct Config {
  int threads = 4;
  int connections = 5;
};
} // namespace shop

int main() {
  shop::Config config;
  acme::Database db(config.connections);
  acme::Pool pool(config.threads);
  for (int i = 0; i < 100; ++i)
    pool.submit([&] {
      db.take();
      db.take();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 5 connections, but 8 threads holding 2 each need 9
      // CHECK: note: 'db' has 5 connections, {{.*}}'Config::connections'
      // FEWER: :[[@LINE-3]]:{{.*}} warning: 'db' has 4 connections, but 4 threads holding 2 each need 5
      db.give_back();
      db.give_back();
    });
}
