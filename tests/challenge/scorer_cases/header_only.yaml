note: No predictions at all.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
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
official:
  status: ok
  per_file:
    a.wav: {TP: 0, FP: 0, FN: 8, precision: 1e-05, recall: 1e-05, f-measure: 1e-05}
  per_subset:
    A: {TP: 0, FP: 0, FN: 8, precision: 1e-05, recall: 1e-05, f-measure: 1e-05}
  overall: {precision: 1e-05, recall: 1e-05, fmeasure (percentage): 0.001}
