package com.example.bookings;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.backstop.spring.BackstopConsumers;
import dev.backstop.testkit.BackstopExtension;
import dev.backstop.testkit.TestConsumer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The testkit on this application's versions of JUnit and Spring. No broker is called. */
@SpringBootTest(properties = "backstop.auto-startup=false")
class SpringBookingsTest {
  @RegisterExtension final BackstopExtension backstop = new BackstopExtension();
  @Autowired BackstopConsumers consumers;

  @DynamicPropertySource
  static void addresses(DynamicPropertyRegistry properties) {
    String url = BackstopExtension.createDatabase();
    String prefix = System.getProperty("BROKER").equals("sqs") ? "http://127.0.0.1:1/0/" : "";
    properties.add("DATABASE", () -> url);
    properties.add("KAFKA", () -> "127.0.0.1:1");
    properties.add("SQS", () -> "http://127.0.0.1:1");
    properties.add("IN", () -> prefix + "bookings");
    properties.add("OUT", () -> prefix + "receipts");
  }

  @Test
  void aRetriedBookingIsWrittenAndPublishedOnce() {
    backstop.execute("create table ledger (id text, cents bigint)");
    TestConsumer bookings = backstop.start(consumers.builder("bookings"));

    bookings.deliver("{\"id\": \"b-1\", \"cents\": 250, \"failures\": 1}");

    assertEquals(List.of(250L), backstop.query(Long.class, "select cents from ledger"));
    assertEquals(1, bookings.published("receipts").size());
  }
}
