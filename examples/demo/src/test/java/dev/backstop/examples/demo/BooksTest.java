package dev.backstop.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.LocalPostgres;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class BooksTest {
  @Test
  void aLostADoubledOrAnInventedPaymentDoesNotBalance() {
    try (LocalPostgres postgres = LocalPostgres.start()) {
      PostgresStore.open(postgres.jdbcUrl()).close();
      Books books = new Books(postgres.jdbcUrl());
      Map<String, List<String>> booked =
          Map.of(
              "right",
              List.of("a", "b"),
              "lost",
              List.of("a"),
              "doubled",
              List.of("a", "b", "b"),
              "invented",
              List.of("a", "b", "c"));

      booked.forEach(
          (consumer, ids) -> {
            books.recordSent(consumer, List.of("a", "b", "a"));
            Jdbi.create(postgres.jdbcUrl())
                .useHandle(
                    handle ->
                        ids.forEach(
                            id ->
                                handle.execute(
                                    "insert into ledger (consumer, id, account, payload) values (?, ?, '', ?)",
                                    consumer,
                                    id,
                                    id.getBytes(UTF_8))));
          });

      assertThat(booked.keySet())
          .filteredOn(consumer -> books.reconcile(consumer).balances())
          .containsExactly("right");
    }
  }
}
