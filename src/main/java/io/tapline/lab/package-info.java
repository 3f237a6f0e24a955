/** Tools around the filters that no cluster needs: simulated sensors, tuning, papers, reports. */
package io.tapline.lab;
