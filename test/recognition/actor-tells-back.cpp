// One actor asks the other, which only tells the first and does not wait.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/active_object.h"

struct Meter;
struct Billing : Active<Billing> {
  Meter *meter = nullptr;
  int audited = 0;
  void audit(int units) { audited += units; }
  int total() { return audited; }
  int close();
};
struct Meter : Active<Meter> {
  Billing *billing = nullptr;
  int read() { billing->tell(&Billing::audit, 9); return 9; }
};
int Billing::close() { return meter->ask(&Meter::read); }

int main() {
  Billing billing;
  Meter meter;
  billing.meter = &meter;
  meter.billing = &billing;
  int units = billing.ask(&Billing::close);
  return billing.ask(&Billing::total) == units ? 0 : 2;
}
