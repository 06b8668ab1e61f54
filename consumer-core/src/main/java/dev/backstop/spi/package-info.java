/**
 * The contracts between the runtime and Backstop's own adapters, store and starter. Applications
 * pass a {@code Source}, {@code Destination} or {@code Store} along, but neither call nor implement
 * anything here: these members may change in any release.
 */
@NullMarked
package dev.backstop.spi;

import org.jspecify.annotations.NullMarked;
