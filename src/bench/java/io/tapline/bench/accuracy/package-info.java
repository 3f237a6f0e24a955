/** Measures {@code auto} and the alarms on public sensor data, which is not part of the project. */
package io.tapline.bench.accuracy;
