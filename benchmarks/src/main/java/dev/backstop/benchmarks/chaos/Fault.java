package dev.backstop.benchmarks.chaos;

/** The types of fault. */
enum Fault {
  KILL("consumer: kill -9"),
  TERM("consumer: SIGTERM"),
  LONG_PAUSE("consumer: SIGSTOP past every timeout"),
  SHORT_PAUSE("consumer: SIGSTOP for about a lease"),
  JOIN_AND_LEAVE("consumer: a fourth joins and leaves"),
  WRONG_CLOCK("consumer: clock set wrong"),
  DEPLOY_DISCARDING("deploy: DISCARD, tiny retention"),
  DEPLOY_REPLAYING("deploy: REPLAY, long replay window"),
  DEPLOY_BLOCKING("deploy: KEY_BLOCKING"),
  DEPLOY_FIXED("deploy: the fix, until replays finish"),
  ROLLBACK("deploy: rolled back"),
  START_MISSPELT("deploy: a start on a wrong topic"),
  POSTGRES_KILL("PostgreSQL: killed and restarted"),
  POSTGRES_FAILOVER("PostgreSQL: failover"),
  POSTGRES_LATENCY("PostgreSQL: latency"),
  POSTGRES_RESETS("PostgreSQL: resets"),
  POSTGRES_BLACK_HOLE("PostgreSQL: black hole"),
  BROKER_KILL("broker: one of three killed"),
  BROKER_LATENCY("broker: latency"),
  BROKER_RESETS("broker: resets"),
  BROKER_BLACK_HOLE("broker: black hole");

  private final String label;

  Fault(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
