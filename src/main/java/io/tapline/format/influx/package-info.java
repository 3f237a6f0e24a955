/** InfluxDB's line protocol. */
package io.tapline.format.influx;
