note: One subset at the 1e-5 floor collapses the harmonic mean.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    a.wav,30,31
    b.wav,50,51
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
  reference/B/b.csv: |
    Audiofilename,Starttime,Endtime,Q
    b.wav,1,1.5,POS
    b.wav,2,2.5,POS
    b.wav,3,3.5,POS
    b.wav,4,4.5,POS
    b.wav,5,5.5,POS
    b.wav,10,11,POS
    b.wav,20,21,POS
    b.wav,30,31,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 3, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
    b.wav: {TP: 0, FP: 1, FN: 3, precision: 1e-05, recall: 1e-05, f-measure: 1e-05}
  per_subset:
    A: {TP: 3, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
    B: {TP: 0, FP: 1, FN: 3, precision: 1e-05, recall: 1e-05, f-measure: 1e-05}
  overall: {precision: 1.999980000199998e-05, recall: 1.999980000199998e-05, fmeasure (percentage): 0.002}
