note: 'Identical rows are not merged: one TP, two FP.'
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,10,11
    a.wav,10,11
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
    a.wav: {TP: 1, FP: 2, FN: 2, precision: 0.3333333333333333, recall: 0.3333333333333333, f-measure: 0.3333333333333333}
  per_subset:
    A: {TP: 1, FP: 2, FN: 2, precision: 0.3333333333333333, recall: 0.3333333333333333, f-measure: 0.3333333333333333}
  overall: {precision: 0.3333333333333333, recall: 0.3333333333333333, fmeasure (percentage): 33.333}
