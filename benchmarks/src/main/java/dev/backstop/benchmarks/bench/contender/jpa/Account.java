package dev.backstop.benchmarks.bench.contender.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A balance. */
@Entity
class Account {
  @Id int id;
  long cents;
}
