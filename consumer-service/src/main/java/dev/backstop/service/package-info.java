/** Runs handlers from a YAML file, with health and metrics server. */
@NullMarked
package dev.backstop.service;

import org.jspecify.annotations.NullMarked;
