// A reduction by hand, after formulas.h. Each work-item combines every n-th item, each work-group folds its
// work-items' values as a tree, and a second launch of one group folds the groups' values.

// Halves the live values at each level. The barrier lets no work-item read a value before its owner has
// written it, and stands outside the `if` because every work-item must reach it. The group's size is a power
// of two.
void fold(enum Reduction reduction, double value, local double* tree, global double* results) {
  const size_t me = get_local_id(0);
  tree[me] = value;
  for (size_t live = get_local_size(0) / 2; live > 0; live /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < live) tree[me] = combine(reduction, tree[me], tree[me + live]);
  }
  if (me == 0) results[get_group_id(0)] = tree[0];
}

// The items from `first` to before `end`. A long reduction takes many launches, since a display's watchdog
// kills one that lasts for seconds. Each group then carries on from the value that it left in `parts`.
kernel void reduce_items(int reduction, ulong first, ulong end, ulong size, ulong seed, local double* tree,
                         global double* parts) {
  double value = 0;
  for (ulong i = first + get_global_id(0); i < end; i += get_global_size(0)) {
    value = combine(reduction, value, item(reduction, i, size, seed));
  }
  if (first > 0 && get_local_id(0) == 0) value = combine(reduction, value, parts[get_group_id(0)]);
  fold(reduction, value, tree, parts);
}

kernel void reduce_parts(int reduction, ulong count, global const double* parts, local double* tree,
                         global double* total) {
  double value = 0;
  for (ulong i = get_local_id(0); i < count; i += get_local_size(0))
    value = combine(reduction, value, parts[i]);
  fold(reduction, value, tree, total);
}
