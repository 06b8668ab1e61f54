package com.example.bookings;

import dev.backstop.ConsumerBuilder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.settings.ConfigurableHandler;
import dev.backstop.spi.Destination;
import java.util.function.Function;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;

/** A Spring Boot application that is its own handler bean, and writes through Spring. */
@SpringBootApplication(proxyBeanMethods = false)
public class SpringBookings implements ConfigurableHandler<Booking> {
  private final JdbcTemplate jdbc;
  private BookingHandler handler;

  SpringBookings(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  public static void main(String[] args) {
    SpringApplication.run(SpringBookings.class, args);
  }

  @Override
  public void configure(ConsumerBuilder<Booking> consumer) {
    consumer.idempotencyKey(message -> message.payload().id());
  }

  @Override
  public void useDestinations(Function<String, Destination> destinations) {
    handler =
        new BookingHandler((ctx, sql, args) -> jdbc.update(sql, args), destinations.apply("out"));
  }

  @Override
  public void handle(Message<Booking> message, HandlerContext ctx) {
    handler.handle(message, ctx);
  }
}
