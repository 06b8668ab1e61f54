package dev.backstop.postgres.internal.writes;

import dev.backstop.spi.Write;
import java.util.List;
import java.util.stream.Collectors;

/**
 * How to end one message's deferral inside a transaction, and give the next a fresh start.
 * PostgreSQL has no command for "as declared", so the declarations are repeated by name.
 *
 * @param any whether the database has a deferrable constraint at all
 * @param asDeclared what follows {@link #CHECK_NOW} to give each constraint its declared mode
 * @param restorable false if that would let a deferred trigger fire early
 */
record DeferredConstraints(boolean any, List<Write> asDeclared, boolean restorable) {
  static final Write CHECK_NOW = set("all", "immediate");

  /**
   * All constraints of one schema that have one name: SET CONSTRAINTS cannot tell them apart.
   *
   * @param immediate whether one is deferrable but initially immediate
   * @param fixed whether one is not deferrable
   * @param usable whether this role may name them
   */
  record Named(
      String name,
      boolean deferred,
      boolean immediate,
      boolean fixed,
      boolean trigger,
      boolean usable) {
    boolean canDefer() {
      return usable && !immediate && !fixed;
    }

    boolean canMakeImmediate() {
      return usable && !deferred;
    }
  }

  static DeferredConstraints of(List<Named> deferrable) {
    List<Named> deferred = deferrable.stream().filter(Named::deferred).toList();
    List<Named> immediate = deferrable.stream().filter(Named::immediate).toList();
    if (deferred.isEmpty()) {
      return new DeferredConstraints(!deferrable.isEmpty(), List.of(), true);
    }
    // Each name costs a look at the catalog for each message, so the shorter list is sent.
    boolean exactByDeferred = deferred.stream().allMatch(Named::canDefer);
    if (immediate.stream().allMatch(Named::canMakeImmediate)
        && (!exactByDeferred || immediate.size() < deferred.size())) {
      Write all = set("all", "deferred");
      return new DeferredConstraints(
          true,
          immediate.isEmpty() ? List.of(all) : List.of(all, set(names(immediate), "immediate")),
          true);
    }
    // A key that is checked too early can only fail, and its message is then tried alone.
    List<Named> nameable = deferred.stream().filter(Named::canDefer).toList();
    return new DeferredConstraints(
        true,
        nameable.isEmpty() ? List.of() : List.of(set(names(nameable), "deferred")),
        deferred.stream().allMatch(named -> named.canDefer() || !named.trigger()));
  }

  private static String names(List<Named> constraints) {
    return constraints.stream().map(Named::name).collect(Collectors.joining(", "));
  }

  private static Write set(String which, String mode) {
    return new Write("set constraints " + which + " " + mode, List.of());
  }
}
