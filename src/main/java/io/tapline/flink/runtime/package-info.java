/** The parts of the Flink operator that stand alone. None is part of the API. */
package io.tapline.flink.runtime;
