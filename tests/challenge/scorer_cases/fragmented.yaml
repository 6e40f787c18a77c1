note: 'Two halves of one event: one TP, one FP.'
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,10.5
    a.wav,10.5,11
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
    a.wav: {TP: 1, FP: 1, FN: 2, precision: 0.5, recall: 0.3333333333333333, f-measure: 0.4}
  per_subset:
    A: {TP: 1, FP: 1, FN: 2, precision: 0.5, recall: 0.3333333333333333, f-measure: 0.4}
  overall: {precision: 0.5, recall: 0.3333333333333333, fmeasure (percentage): 40.0}
