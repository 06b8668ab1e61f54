/** Two Spring Boot applications that book events through the same Spring Data JPA service. */
@NullMarked
package dev.backstop.benchmarks.bench.contender.jpa;

import org.jspecify.annotations.NullMarked;
