// The cart asks the stock, which asks the cart back while the cart's thread
// waits.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/active_object.h"

struct Stock;
struct Cart : Active<Cart> {
  Stock *stock = nullptr;
  int items() { return 2; }
  int checkout();
};
struct Stock : Active<Stock> {
  Cart *cart = nullptr;
  int reserve() { return cart->ask(&Cart::items); }
};
int Cart::checkout() { return stock->ask(&Stock::reserve); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'cart' (1 thread) waits for work that in turn waits for this pool [pool-nested-wait]

int main() {
  Cart cart;
  Stock stock;
  cart.stock = &stock;
  stock.cart = &cart;
  return cart.ask(&Cart::checkout) == 2 ? 0 : 2;
}
