// A list whose elements carry their own links, so that nothing allocates and
// any of them can leave in constant time.

#ifndef POOLTIDY_DETAIL_LIST_H
#define POOLTIDY_DETAIL_LIST_H

namespace pooltidy::detail {

struct list_node {
  list_node *previous;
  list_node *next;

  void unlink() const noexcept {
    previous->next = next;
    next->previous = previous;
  }
};

/// `T` derives from `list_node`.
template <class T> class list {
public:
  struct iterator {
    list_node *at;

    T &operator*() const noexcept { return static_cast<T &>(*at); }
    void operator++() noexcept { at = at->next; }
    bool operator==(const iterator &) const = default;
  };

  list() = default;
  list(const list &) = delete;
  list &operator=(const list &) = delete;

  bool empty() const noexcept { return ends_.next == &ends_; }
  iterator begin() noexcept { return {ends_.next}; }
  iterator end() noexcept { return {&ends_}; }
  T &front() noexcept { return static_cast<T &>(*ends_.next); }
  T &back() noexcept { return static_cast<T &>(*ends_.previous); }

  void push_back(T &added) noexcept { append(added, added); }

  /// Moves all of `other`, which is not empty, to the end.
  void splice(list &other) noexcept {
    append(*other.ends_.next, *other.ends_.previous);
    other.ends_ = {&other.ends_, &other.ends_};
  }

private:
  void append(list_node &first, list_node &last) noexcept {
    first.previous = ends_.previous;
    last.next = &ends_;
    ends_.previous->next = &first;
    ends_.previous = &last;
  }

  list_node ends_{&ends_, &ends_};
};

} // namespace pooltidy::detail

#endif
