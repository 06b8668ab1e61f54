package dev.backstop.postgres.internal.writes;

import java.util.Set;

/** What the database declares that could join one message's writes to another's. */
public final class Catalog {
  final String version;
  final DeferredConstraints constraints;
  final UserCode code;
  final Set<UserCode.Link> links;

  Catalog(
      String version, DeferredConstraints constraints, UserCode code, Set<UserCode.Link> links) {
    this.version = version;
    this.constraints = constraints;
    this.code = code;
    this.links = links;
  }
}
