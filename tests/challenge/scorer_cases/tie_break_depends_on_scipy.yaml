note: 'Heavily overlapping POS and UNK: the official FP count itself differs between the pinned and current libraries. Accept either.'
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,7.01,9.47
    a.wav,7.5,10.3
    a.wav,9.17,11.54
    a.wav,11.45,13.39
    a.wav,12.16,13.36
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,6.41,8.38,POS
    a.wav,8.23,9.51,UNK
    a.wav,8.65,11.49,POS
    a.wav,10.3,12.96,POS
    a.wav,11.16,12.44,UNK
    a.wav,11.23,14.17,POS
    a.wav,11.97,13.16,UNK
official:
  status: ok
  per_file:
    a.wav: {TP: 4, FP: 1, FN: 0, precision: 0.8, recall: 1.0, f-measure: 0.8888888888888888}
  per_subset:
    A: {TP: 4, FP: 1, FN: 0, precision: 0.8, recall: 1.0, f-measure: 0.8888888888888888}
  overall: {precision: 0.8, recall: 1.0, fmeasure (percentage): 88.889}
  current_libraries_result:
    status: ok
    per_file:
      a.wav: {TP: 4, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
    per_subset:
      A: {TP: 4, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
    overall: {precision: 1.0, recall: 1.0, fmeasure (percentage): 100.0}
