note: A sixth POS starting inside shot five but ending later stays.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,5.2,6.5
    a.wav,20,21
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,5.2,6.5,POS
    a.wav,20,21,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 2, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
  per_subset:
    A: {TP: 2, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
  overall: {precision: 1.0, recall: 1.0, fmeasure (percentage): 100.0}
